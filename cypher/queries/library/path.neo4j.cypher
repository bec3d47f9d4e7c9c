// The shortest chains of related words between two words, up to six steps either way along the edges.
// The strength of a chain is the product of its weights.
// No rows: no chain of one to six steps joins the two words.
// $from = "野球"
// $to = "経済"
// $top = 5
MATCH (a:Term {name: $from}), (b:Term {name: $to}) WHERE a <> b AND a.lang = b.lang
MATCH p = allShortestPaths((a)-[:RELATED*1..6]-(b)) WHERE all(n IN nodes(p) WHERE n:Term)
WITH [n IN nodes(p) | n.name] AS words, length(p) AS steps,
     reduce(product = 1.0, r IN relationships(p) | product * r.weight) AS product
RETURN words, steps, round(max(product), 6) AS strength
ORDER BY strength DESC, words LIMIT $top
