MATCH (n:<source>) WHERE n.key STARTS WITH $prefix AND any(p IN $prefixes WHERE n.key STARTS WITH p)
MATCH (n)-[r:<type>]->() WHERE any(k IN keys(r) WHERE NOT k IN $known)
WITH n, r
MATCH (n)-[r]->(m:<target>) WHERE any(p IN $targets WHERE m.key STARTS WITH p)
RETURN n.key AS source, m.key AS target, properties(r) AS values
