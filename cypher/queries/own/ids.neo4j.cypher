UNWIND $rows AS wanted
MATCH (n:<node> {key: wanted}) <seek>
RETURN n.key AS key, elementId(n) AS id
