UNWIND $rows AS row
MATCH (n), (m) WHERE elementId(n) = row[0] AND elementId(m) = row[2]
MATCH (n)-[r]->(m) WHERE type(r) = row[1]
RETURN row AS ends, properties(r) AS values
