UNWIND $keys AS wanted
MATCH (n:<node> {key: wanted}) <seek>
WITH n, [label IN labels(n) WHERE NOT label IN $labels] AS labels, [k IN keys(n) WHERE NOT k IN $known | [k, n[k]]] AS own
WHERE labels <> [] OR own <> []
RETURN n.key AS key, labels, own
