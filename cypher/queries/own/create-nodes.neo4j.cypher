UNWIND $rows AS row
CREATE (n:$(row.labels)) SET n = row.values
RETURN row.place AS place, elementId(n) AS id
