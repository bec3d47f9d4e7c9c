// A word's related words, strongest first. An empty lang is both languages.
// No rows: the word is a term, but has no related words.
// $word = "野球"
// $lang = ""
// $top = 25
MATCH (named:Term {name: $word})-[:ALIAS_OF*0..3]->(term:Term)
WHERE $lang = '' OR named.lang = $lang
WITH DISTINCT term
MATCH (term)-[r:RELATED]->(neighbour:Term) WHERE neighbour.idf IS NOT NULL
RETURN term.lang AS lang, term.name AS word, neighbour.name AS related, r.weight AS weight
ORDER BY weight DESC, related, lang LIMIT $top
