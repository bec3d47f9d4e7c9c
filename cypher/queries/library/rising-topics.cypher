// The topics whose share of the saved documents rose most between two periods.
// A period is a year, a month or a day of the date that `analyze --keep` kept.
// No rows: no topic's share rose.
// $before = "2026-04"
// $after = "2026-05"
// $collection = ""
// $top = 10
MATCH (dated:Document) WHERE dated.key STARTS WITH 'saved:'
  AND ($collection = '' OR coalesce(dated.collection, 'default') = $collection)
WITH count(CASE WHEN dated.date STARTS WITH $before THEN 1 END) AS all_before,
     count(CASE WHEN dated.date STARTS WITH $after THEN 1 END) AS all_after
WHERE all_before > 0 AND all_after > 0
MATCH (d:Document)-[:ABOUT]->(t:Term) WHERE (d.date STARTS WITH $before OR d.date STARTS WITH $after)
  AND ($collection = '' OR coalesce(d.collection, 'default') = $collection)
WITH all_before, all_after, t.name AS topic,
     count(CASE WHEN d.date STARTS WITH $before THEN 1 END) AS documents_before,
     count(CASE WHEN d.date STARTS WITH $after THEN 1 END) AS documents_after
WITH topic, documents_before, documents_after,
     round(1.0 * documents_after / all_after - 1.0 * documents_before / all_before, 6) AS rise
WHERE rise > 0
RETURN topic, documents_before, documents_after, rise
ORDER BY rise DESC, topic LIMIT $top
