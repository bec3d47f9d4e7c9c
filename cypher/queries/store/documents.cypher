MATCH (d:Document) WHERE d.key STARTS WITH $prefix
RETURN d.key AS key, d.name AS name, d.id AS id, d.collection AS collection, d.file AS file, d.lang AS lang,
       d.kept AS kept, d.method AS method, d.top AS top, d.settings AS settings, d.knowledge AS knowledge,
       d.text IS NOT NULL AS has_text, d.tables IS NOT NULL AS is_paper
