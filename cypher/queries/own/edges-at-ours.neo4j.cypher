// Of the edges at our nodes of one label, those to or from another's node, and those that the schema lacks.
MATCH (n:<node>) WHERE any(p IN $prefixes WHERE n.key STARTS WITH p)
MATCH (n)-[r]-(m)
WHERE NOT (m:Kanrengo OR ((m:Term OR m:Sense) AND coalesce(any(p IN $languages WHERE m.key STARTS WITH p), false)))
   OR (startNode(r) = n AND NOT any(kind IN $kinds WHERE type(r) = kind[0] AND kind[1] IN labels(m)))
RETURN elementId(r) AS id, type(r) AS type, properties(r) AS values, startNode(r) AS source, endNode(r) AS target
