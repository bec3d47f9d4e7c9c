UNWIND $pairs AS pair
WITH pair.source AS first, pair.target AS second
MATCH (n:<source> {key: first})-[r:<type>]->(m:<target>) <seek> WHERE m.key = second
SET r.packed = false
