// The senses of a word, likeliest first, with the related words of each.
// No rows: the word has one meaning.
// $word = "WBC"
// $lang = ""
MATCH (named:Term {name: $word})-[:ALIAS_OF*0..3]->(term:Term)
WHERE $lang = '' OR named.lang = $lang
WITH DISTINCT term
MATCH (term)-[h:HAS_SENSE]->(s:Sense)
OPTIONAL MATCH (s)-[r:RELATED]->(neighbour:Term)
RETURN term.lang AS lang, s.name AS sense, h.probability AS probability, neighbour.name AS related, r.weight AS weight
ORDER BY lang, probability DESC, sense, weight DESC, related
