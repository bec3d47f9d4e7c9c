// The shortest chains of related words between two words, up to six steps either way along the edges.
// The strength of a chain is the product of its weights.
// No rows: no chain of one to six steps joins the two words.
// $from = "野球"
// $to = "経済"
// $top = 5
MATCH p = (a:Term {name: $from})-[:RELATED* ALL SHORTEST 1..6 (r, n | WHERE label(n) = 'Term')]-(b:Term {name: $to})
WITH properties(nodes(p), 'name') AS words, length(p) AS steps,
     list_product(properties(rels(p), 'weight')) AS product
RETURN words, steps, round(max(product), 6) AS strength
ORDER BY strength DESC, list_to_string(' ', words) LIMIT $top
