MATCH (d:Document) WHERE d.tables IS NOT NULL
RETURN d.key AS key, d.name AS name, d.id AS id, d.title AS title, d.doi AS doi, d.tables AS tables,
       d.fingerprint AS fingerprint, d.digest AS digest
ORDER BY key
