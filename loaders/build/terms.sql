-- From the tables `entries`, `candidates` and `links`, which the first stage filled: terms, aliases and senses.

CREATE TABLE adjectives AS
SELECT adjective, sum(uses) AS uses FROM candidates WHERE adjective IS NOT NULL GROUP BY adjective;

CREATE TABLE owners AS SELECT owner, sum(uses) AS uses FROM candidates WHERE owner IS NOT NULL GROUP BY owner;

-- Most runs of nouns are rare. They go first, by sums alone, which DuckDB can spill.
CREATE TABLE common_enough AS
WITH totals AS (
    SELECT key, sum(uses) AS uses, sum(weighted) AS weighted,
           -- A name after a verb has a further test to pass, so fewer uses will do.
           if(regexp_matches(min(owner), '^[ぁ-ん]'), greatest(2, getvariable('min_compound') // 3),
              if(bool_and(compound), getvariable('min_compound'), getvariable('min_noun'))) AS needed
    FROM candidates GROUP BY key
)
SELECT key FROM totals WHERE needed = 1 OR uses >= 2 AND weighted >= needed * getvariable('mean_units');

-- The usual spelling and the uses of all that may become a term.
CREATE TABLE usual AS
WITH spelt AS (
    SELECT key, name, min(adjective) AS adjective, min(owner) AS owner, min(common) AS common, sum(uses)::BIGINT AS uses
    FROM candidates WHERE key IN (FROM common_enough UNION ALL SELECT key FROM entries) GROUP BY key, name
)
SELECT key, arg_max(name, (uses, name)) AS name, min(adjective) AS adjective, min(owner) AS owner,
       min(common) AS common, sum(uses)::BIGINT AS uses
FROM spelt GROUP BY key;
DROP TABLE candidates;

-- `Schools` in a heading or a name is only `school`, unless it is about as frequent, as `Windows` is.
DELETE FROM usual USING usual AS plain
WHERE usual.common = plain.key AND usual.key <> plain.key AND plain.uses > getvariable('rarer') * usual.uses;

-- A name across の or after a verb is a term only if its first word seldom stands otherwise.
DELETE FROM usual WHERE owner IS NOT NULL AND key NOT IN (
    WITH first_words AS (
        SELECT name AS owner, max(uses) AS uses
        FROM (SELECT key AS name, uses FROM usual UNION ALL SELECT name, sum(uses) FROM predicates GROUP BY name
              UNION ALL FROM owners)
        GROUP BY name
    )
    SELECT key FROM usual JOIN first_words USING (owner)
    WHERE getvariable('finds_titles') AND usual.uses >= getvariable('title_share') * first_words.uses
    UNION ALL SELECT key FROM entries
);

-- An adjective makes a term only with a noun that takes a good share of its uses: `solid electrolyte`.
CREATE TABLE frequent AS
SELECT key, name FROM usual SEMI JOIN common_enough USING (key) LEFT JOIN adjectives USING (adjective)
WHERE adjective IS NULL OR usual.uses >= getvariable('adjective_share') * adjectives.uses;

CREATE TABLE pages AS
SELECT title, definition, source FROM entries
WHERE place IN (SELECT min(place) FROM entries WHERE role = 'article' GROUP BY title);

-- Every sense that a source states. Those of the user and of the base are given; the others are found.
CREATE TABLE stated AS
SELECT key, coalesce(redirects.target, entries.target) AS sense, definition, source, place, role
FROM entries LEFT JOIN redirects ON role = 'listed' AND redirects.title = entries.target
WHERE entries.target <> '' AND (role IN ('defined', 'example', 'base sense')
                                OR role IN ('listed', 'headword') AND getvariable('find_senses'))
UNION ALL
SELECT key, title, '', source, place, role FROM entries
WHERE role = 'article' AND qualified AND getvariable('find_senses');

-- A lexicon says little of its senses, so any other source's take their place.
DELETE FROM stated WHERE role = 'headword' AND key IN (SELECT key FROM stated WHERE role <> 'headword');

CREATE VIEW resolved_links AS
SELECT links.* REPLACE (coalesce(redirects.target, links.target) AS target)
FROM links LEFT JOIN redirects ON NOT given AND redirects.title = links.target;

-- The names that sources give, the most trusted first.
CREATE TABLE named AS
SELECT key, name, origin, place, if(role = 'defined', 1, if(origin = 'dictionary', 2, if(origin = 'vectors', 5, 3))) AS trust
FROM entries WHERE role IN ('defined', 'headword', 'example', 'article', 'listed');

CREATE TABLE pointers AS
WITH targets AS (SELECT DISTINCT target, target_name, target_key FROM entries WHERE role = 'redirect')
SELECT key, name, origin, place, targets.target_name, targets.target_key, false AS variant
FROM entries JOIN redirects USING (title) JOIN targets ON targets.target = redirects.target
WHERE role = 'redirect' AND NOT qualified
  AND redirects.target NOT IN (SELECT title FROM entries WHERE role = 'list')
UNION ALL
SELECT key, name, origin, place, target_name, target_key, true FROM entries WHERE role = 'alias';

-- A title such as `The Game` would swallow an everyday phrase.
DELETE FROM named USING usual
WHERE trust > 1 AND regexp_matches(named.key, '^(the|an?) ')
  AND usual.key = regexp_replace(named.key, '^\S+ ', '') AND usual.name = lower(usual.name) AND usual.uses > 1;

-- A dictionary's variant stays a word of its own if the text often uses it, or prefers it.
CREATE TABLE own_words AS
SELECT key FROM pointers JOIN usual USING (key) LEFT JOIN usual AS target ON target.key = target_key
WHERE variant AND (usual.uses >= getvariable('common_variant') OR usual.uses > greatest(1, coalesce(target.uses, 0)));
INSERT INTO named SELECT key, name, origin, place, 4 FROM pointers SEMI JOIN own_words USING (key);
DELETE FROM pointers WHERE key IN (FROM own_words);

INSERT INTO named SELECT target_key, target_name, origin, place, 4 FROM pointers;

-- An anchor has senses if it is a term anyway, and often links to each of several pages.
INSERT INTO stated
WITH counted AS (
    SELECT key, target, count(*) AS links FROM resolved_links
    WHERE NOT given AND getvariable('find_senses') AND target NOT IN (SELECT title FROM entries WHERE role IN ('listed', 'list'))
    GROUP BY key, target
    QUALIFY links >= greatest(getvariable('anchor_links'), getvariable('anchor_share') * sum(links) OVER (PARTITION BY key))
)
SELECT key, target, '', NULL, NULL, 'anchor' FROM counted
WHERE key IN (SELECT key FROM named UNION ALL SELECT key FROM frequent UNION ALL SELECT key FROM pointers)
QUALIFY count(*) OVER (PARTITION BY key) > 1;

-- Beside found senses, the page that has the bare name is a sense too. Failing that, a dictionary's word is.
CREATE TABLE main_senses AS
WITH found AS (SELECT key FROM stated WHERE role IN ('listed', 'article', 'anchor'))
SELECT key, arg_min(coalesce(redirects.target, title), (role NOT IN ('article', 'redirect'), place)) AS sense
FROM entries SEMI JOIN found USING (key) LEFT JOIN redirects USING (title)
WHERE NOT qualified AND (role = 'article' OR role = 'redirect' AND redirects.target IS NOT NULL
                         OR role IN ('defined', 'headword') AND entries.target = '' AND origin = 'dictionary')
  AND coalesce(redirects.target, title) NOT IN (SELECT title FROM entries WHERE role = 'listed')
GROUP BY key;
INSERT INTO stated SELECT key, sense, '', NULL, NULL, 'main' FROM main_senses;

CREATE TABLE ambiguous AS SELECT key FROM stated GROUP BY key HAVING count(DISTINCT sense) > 1;
INSERT INTO named SELECT key, name, origin, place, 4 FROM pointers SEMI JOIN ambiguous USING (key);

-- A word that only the vectors name yields to a dictionary's alias.
DELETE FROM named WHERE origin = 'vectors' AND key IN (SELECT key FROM pointers);

-- The base keeps its terms and aliases. A name is never an alias, and an alias has one target.
CREATE TABLE base AS SELECT key, name, origin, role, target FROM entries WHERE role IN ('base', 'base alias');
DELETE FROM base WHERE role = 'base alias' AND key IN (SELECT key FROM ambiguous);
UPDATE base SET origin = 'text'
WHERE origin = 'predicate' AND key IN (SELECT key FROM named UNION ALL SELECT key FROM frequent);

CREATE TABLE new_aliases AS
SELECT key, arg_min(name, place) AS name, min(origin) AS origin, min(target_key) AS target_key
FROM pointers ANTI JOIN named USING (key) ANTI JOIN base USING (key)
WHERE key <> '' GROUP BY key HAVING count(DISTINCT target_key) = 1;

-- A term is spelt as the user's definition has it, else as the text mostly does.
CREATE TABLE terms AS
WITH best AS (
    SELECT key, arg_min(name, (trust, place)) AS name, min(origin) AS origin, min(trust) AS trust
    FROM named GROUP BY key
), added AS (
    SELECT key, if(trust = 1, best.name, coalesce(usual.name, best.name)) AS name, origin
    FROM best LEFT JOIN usual USING (key)
    UNION ALL
    SELECT key, name, 'text' FROM frequent ANTI JOIN best USING (key) ANTI JOIN new_aliases USING (key)
), everything AS (
    SELECT key, name, origin FROM added ANTI JOIN base USING (key) WHERE key <> ''
    UNION ALL
    SELECT key, name, origin FROM base WHERE role = 'base'
), verbs AS (
    -- Verbs and adjectives that no noun is spelt like.
    SELECT name AS key, name, 'predicate' AS origin FROM predicates
    WHERE name NOT IN (SELECT key FROM everything UNION ALL SELECT name FROM everything UNION ALL SELECT name FROM base
                       UNION ALL SELECT name FROM new_aliases UNION ALL SELECT name FROM spellings)
    GROUP BY name HAVING sum(uses) >= getvariable('min_predicate')
)
SELECT (row_number() OVER (ORDER BY name) - 1)::INTEGER AS term, name, min(key) AS key, min(origin) AS origin
FROM (FROM everything UNION ALL FROM verbs) GROUP BY name;

CREATE TABLE aliases AS
SELECT base.name, base.key, base.origin, term FROM base JOIN terms ON terms.name = base.target
WHERE role = 'base alias' AND base.name NOT IN (SELECT name FROM terms);

CREATE TABLE term_of AS
SELECT key, min(term) AS term FROM (SELECT key, term FROM terms UNION ALL SELECT key, term FROM aliases)
GROUP BY key;

INSERT INTO aliases
SELECT coalesce(usual.name, new_aliases.name) AS spelling, new_aliases.key, origin, term
FROM new_aliases JOIN term_of ON term_of.key = target_key LEFT JOIN usual ON usual.key = new_aliases.key
WHERE spelling NOT IN (SELECT name FROM terms UNION ALL SELECT name FROM aliases)
QUALIFY row_number() OVER (PARTITION BY spelling ORDER BY new_aliases.key) = 1;

INSERT INTO aliases
SELECT name, min(key), 'text', min(term) FROM spellings JOIN (FROM term_of UNION ALL SELECT key, term FROM aliases) USING (key)
WHERE name NOT IN (SELECT name FROM terms UNION ALL SELECT name FROM aliases) GROUP BY name;
