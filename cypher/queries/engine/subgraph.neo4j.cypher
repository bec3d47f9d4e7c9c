// The related words of some terms and senses, and those of the senses' related words in turn.
CALL () {
  MATCH (t:Term) WHERE t.key IN $keys RETURN t AS source
  UNION
  MATCH (s:Sense) WHERE s.key IN $senses
  UNWIND [s] + [(s)-[:RELATED]->(related) | related] AS source
  RETURN source
}
CALL (source) {
  MATCH (source)-[r:RELATED]->(related) WHERE r.weight IS NOT NULL
  RETURN collect(id(related)) AS target, collect(toFloat(r.weight)) AS weight
}
RETURN id(source) AS source, target, weight
