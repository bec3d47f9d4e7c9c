// How hot each process is in the stored papers, the most frequent process first.
// No rows: no process step of the stored papers has a temperature.
// $top = 20
MATCH (s:Step) WHERE s.kind = 'process' AND s.process IS NOT NULL AND s.temperature_low + s.temperature_high > 0
RETURN s.process AS process, count(*) AS steps, round(min(s.temperature_low) - 273.15, 1) AS coldest_c,
       round(avg(s.temperature_low + s.temperature_high) / 2 - 273.15, 1) AS mean_c,
       round(max(s.temperature_high) - 273.15, 1) AS hottest_c
ORDER BY steps DESC, process LIMIT $top
