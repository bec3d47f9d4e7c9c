// Nodes that are not ours and have one of some labels, with the keys of ours that they touch.
MATCH (n) WHERE (any(label IN labels(n) WHERE label IN $labels) OR ($unlabelled AND labels(n) = []))
  AND NOT (n:Kanrengo OR ((n:Term OR n:Sense) AND coalesce(any(p IN $languages WHERE n.key STARTS WITH p), false)))
RETURN n AS node, COLLECT {
  MATCH (n)--(m) WHERE (m:Kanrengo OR ((m:Term OR m:Sense) AND coalesce(any(p IN $languages WHERE m.key STARTS WITH p), false)))
  RETURN DISTINCT m.key
} AS touching
