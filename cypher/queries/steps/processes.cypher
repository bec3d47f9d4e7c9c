MATCH (s:Step) WHERE s.kind = 'process' AND s.process IS NOT NULL
RETURN s.process AS process, count(*) AS steps ORDER BY steps DESC, process
