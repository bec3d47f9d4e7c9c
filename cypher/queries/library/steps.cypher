// The process steps of the stored papers with a material, an event and a temperature, as `papers steps` finds them.
// A term of the thesaurus also finds all that is narrower. An empty material, event or tag matches any.
// No rows: no stored step fits all of material, event, tag, min_c and max_c.
// $material = "steel"
// $event = "annealing"
// $tag = ""
// $min_c = 800.0
// $max_c = 1000.0
OPTIONAL MATCH (asked:Concept)-[:SYNONYM*0..1]->(:Concept)<-[:BROADER|SYNONYM*0..12]-(below:Concept)
WHERE toLower(asked.name) = toLower($material)
WITH collect(DISTINCT coalesce(below.name, '')) AS materials
OPTIONAL MATCH (asked:Concept)-[:SYNONYM*0..1]->(:Concept)<-[:BROADER|SYNONYM*0..12]-(below:Concept)
WHERE toLower(asked.name) = toLower($event)
WITH materials, collect(DISTINCT coalesce(below.name, '')) AS events
MATCH (s:Step)
WHERE coalesce(s.temperature_high, s.temperature_low) - 273.15 >= $min_c - 0.000001
  AND coalesce(s.temperature_low, s.temperature_high) - 273.15 <= $max_c + 0.000001
  AND s.kind = 'process' AND ($tag = '' OR $tag IN s.tags)
  AND ($event = '' OR s.process IN events OR toLower(s.name) = toLower($event))
  AND ($material = '' OR s.material_words CONTAINS (' ' + toLower($material) + ' ')
       OR any(name IN s.material_concepts WHERE name IN materials))
RETURN s.paper AS paper, s.section AS section, s.material AS material, s.name AS event,
       round(s.temperature_low - 273.15, 6) AS temperature_min_c,
       round(s.temperature_high - 273.15, 6) AS temperature_max_c,
       round((s.time_low + s.time_high) / 7200, 6) AS time_h, s.atmosphere AS atmosphere, s.sentence AS sentence,
       s.position AS position
ORDER BY paper, position
