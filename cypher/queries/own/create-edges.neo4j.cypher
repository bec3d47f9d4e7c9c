UNWIND $rows AS row
MATCH (n), (m) WHERE elementId(n) = row.source AND elementId(m) = row.target
CREATE (n)-[r:$(row.type)]->(m) SET r = row.values
