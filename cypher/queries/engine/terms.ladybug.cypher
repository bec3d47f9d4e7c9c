// Every term and alias of a language. Ids only have to hold while the change token does.
MATCH (t:Term) WHERE t.key STARTS WITH $prefix
OPTIONAL MATCH (t)-[:ALIAS_OF]->(main:Term)
WITH t, main WHERE t.idf IS NOT NULL OR main.key IS NOT NULL OR t.ignored
RETURN offset(id(t)) AS id, t.key AS key, t.name AS name, t.idf AS idf, t.count AS count, t.source AS source,
       t.listed AS listed, t.ignored AS ignored, offset(id(main)) AS alias_of,
       t.predicate AS predicate, t.topical AS topical, t.breadth AS breadth, t.vector AS vector
