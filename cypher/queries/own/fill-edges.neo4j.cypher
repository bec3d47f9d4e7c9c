UNWIND $rows AS row
MATCH (n), (m) WHERE elementId(n) = row.source AND elementId(m) = row.target
MATCH (n)-[r]->(m) WHERE type(r) = row.type AND all(k IN keys(row.which) WHERE r[k] = row.which[k])
WITH r, row, properties(r) AS held
SET r += row.values, r += held
