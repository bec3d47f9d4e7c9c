// The saved documents that are about a word and never name it.
// No rows: no saved document implies this word.
// $word = "野球"
// $collection = ""
// $top = 25
MATCH (:Term {name: $word})-[:ALIAS_OF*0..3]->(term:Term)
WITH DISTINCT term
MATCH (d:Document)-[a:ABOUT]->(term) WHERE a.implied AND ($collection = '' OR coalesce(d.collection, 'default') = $collection)
RETURN d.name AS document, a.score AS score, d.id AS id
ORDER BY score DESC, id LIMIT $top
