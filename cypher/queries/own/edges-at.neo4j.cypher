UNWIND $ids AS id
MATCH (n)-[r]-() WHERE elementId(n) = id
RETURN elementId(r) AS id, type(r) AS type, properties(r) AS values, startNode(r) AS source, endNode(r) AS target
