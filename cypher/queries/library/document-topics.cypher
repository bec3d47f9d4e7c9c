// The topics of a saved document, sentence by sentence. Give its name, id or path.
// No rows: it has no sentences, as after --save-topics.
// $document = "examples/news.txt"
// $collection = ""
MATCH (d:Document)-[:HAS_SENTENCE]->(s:Sentence)
WHERE (d.key = $document OR d.name = $document OR d.id = $document
       OR replace(d.id, '\\', '/') ENDS WITH ('/' + $document))
  AND ($collection = '' OR coalesce(d.collection, 'default') = $collection)
OPTIONAL MATCH (s)-[a:ACTIVATES]->(t:Term)
WITH d.id AS id, s, a, t
RETURN s.position AS position, s.text AS sentence, t.name AS topic, a.importance AS importance, a.implied AS implied,
       id
ORDER BY id, position, importance DESC, topic
