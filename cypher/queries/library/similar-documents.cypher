// The saved documents most like one, by the cosine of their topics' scores. Give its name, id or path.
// No rows: no other saved document shares a topic with it.
// $document = "T-101"
// $collection = ""
// $top = 10
MATCH (d:Document)-[own:ABOUT]->(:Term)
WHERE (d.key = $document OR d.name = $document OR d.id = $document
       OR replace(d.id, '\\', '/') ENDS WITH ('/' + $document))
  AND ($collection = '' OR coalesce(d.collection, 'default') = $collection) AND own.score > 0
WITH d, sum(own.score * own.score) AS squares
MATCH (d)-[a:ABOUT]->(t:Term)<-[b:ABOUT]-(other:Document)
WHERE other.key <> d.key AND ($collection = '' OR coalesce(other.collection, 'default') = $collection)
WITH d.key AS asked, squares, other, sum(a.score * b.score) AS product, count(t) AS shared
MATCH (other)-[theirs:ABOUT]->(:Term) WHERE theirs.score > 0
WITH asked, squares, other, product, shared, sum(theirs.score * theirs.score) AS other_squares
RETURN other.name AS document, round(product / sqrt(squares * other_squares), 6) AS similarity, shared, other.id AS id
ORDER BY similarity DESC, id LIMIT $top
