UNWIND $rows AS row
MATCH (n) WHERE elementId(n) = row.id
WITH n, row, properties(n) AS held
SET n:$(row.labels), n += row.values, n += held
