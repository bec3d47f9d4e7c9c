UNWIND $keys AS wanted
MATCH (d:Document {key: wanted})
RETURN d.key AS key, d.name AS name, d.collection AS collection, d.file AS file, d.lang AS lang, d.method AS method,
       d.top AS top, d.settings AS settings, d.knowledge AS knowledge, d.tables IS NOT NULL AS is_paper,
       d.sheet AS sheet, d.text AS text, d.digest AS digest
