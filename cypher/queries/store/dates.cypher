MATCH (d:Document) WHERE d.key STARTS WITH $prefix AND d.date IS NOT NULL
  AND ($collection = '' OR coalesce(d.collection, 'default') = $collection)
RETURN DISTINCT d.date AS date
