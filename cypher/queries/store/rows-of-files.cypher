// A row of format 1 has no file. Without an id, its key still tells it.
MATCH (d:Document) WHERE d.key STARTS WITH $prefix AND coalesce(d.collection, '') = $collection
  AND (d.file IN $files OR (d.digest IS NULL AND d.key CONTAINS ', row '))
RETURN d.key AS key, d.file AS file, d.sheet AS sheet, d.digest AS digest
