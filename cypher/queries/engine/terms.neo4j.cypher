// Every term and alias of a language, in bundles. Ids only have to hold while the change token does.
MATCH (t:Term) WHERE t.key STARTS WITH $prefix
WITH collect(t) AS terms
UNWIND range(0, size(terms) - 1, 2000) AS at
CALL (terms, at) {
  UNWIND terms[at..at + 2000] AS t
  OPTIONAL MATCH (t)-[:ALIAS_OF]->(main:Term)
  WITH t, main WHERE t.idf IS NOT NULL OR main IS NOT NULL OR t.ignored
  RETURN collect([id(t), t.key, toString(t.name), toFloat(t.idf), toInteger(t.count), toString(t.source),
                  t.listed = true, t.ignored = true, id(main),
                  t.predicate = true, toFloatOrNull(t.topical), toFloatOrNull(t.breadth), toStringOrNull(t.vector)]) AS rows
}
RETURN ['id', 'key', 'name', 'idf', 'count', 'source', 'listed', 'ignored', 'alias_of',
        'predicate', 'topical', 'breadth', 'vector'] AS columns, rows
