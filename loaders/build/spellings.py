"""Give the spellings of one word one key, before terms are chosen: サーバ and サーバー, e-mail and email."""

import duckdb
import pyarrow as pa
from scipy.cluster.hierarchy import DisjointSet

# What is left of a key without the marks that spellings differ in
_PLAIN = {
    "ja": r"""regexp_replace(regexp_replace(
        if(regexp_full_match(key, '[A-Za-z][A-Za-z0-9-]{3,}'), lower(replace(key, '-', '')), key),
        '^[おご](\p{Han}.+)', '\1'), '(\p{Katakana}[\p{Katakana}ー]{2})ー$', '\1')""",
    "en": r"if(regexp_full_match(name, '[A-Za-z]+-[A-Za-z]{2,}'), replace(key, ' ', ''), key)",
}
_GIVEN = "('defined', 'example', 'base', 'base alias', 'base sense', 'listed')"


def merge_spellings(db: duckdb.DuckDBPyConnection, lang: str) -> None:
    """Fills `spellings` with each one's name and new key. A key that the user or the base gave stays."""
    db.execute(
        """CREATE TEMP VIEW written AS
        SELECT key, name, uses FROM candidates UNION ALL SELECT key, name, 0 FROM entries
        UNION ALL SELECT target_key, target_name, 0 FROM entries WHERE role = 'spelling'"""
    )
    pairs = db.execute(
        f"""WITH marked AS (SELECT DISTINCT key, {_PLAIN[lang]} AS plain FROM written WHERE key <> plain)
        SELECT key, plain FROM marked
        WHERE plain IN (SELECT key FROM written
                        UNION ALL SELECT plain FROM marked GROUP BY 1 HAVING count(*) > 1)
        UNION SELECT key, target_key FROM entries WHERE role = 'spelling'"""
    ).fetchall()
    given = {key for (key,) in db.execute(f"SELECT key FROM entries WHERE role IN {_GIVEN}").fetchall()}
    words = DisjointSet({key for pair in pairs for key in pair})
    for pair in pairs:
        words.merge(*pair)
    merged = {key: min(group & given or group) for group in words.subsets() for key in group - given}
    db.register(
        "merged",
        pa.table({"own": pa.array(merged, pa.string()), "key": pa.array(merged.values(), pa.string())}),
    )
    db.execute(
        """INSERT INTO spellings
        SELECT arg_max(name, (uses, name)), merged.key
        FROM (SELECT written.key AS own, name, sum(uses) AS uses
              FROM written SEMI JOIN merged ON written.key = merged.own GROUP BY ALL)
        JOIN merged USING (own) GROUP BY own, merged.key"""
    )
    for table, column in (
        ("candidates", "key"),
        ("links", "key"),
        ("entries", "key"),
        ("entries", "target_key"),
    ):
        db.execute(
            f"UPDATE {table} SET {column} = merged.key FROM merged WHERE {table}.{column} = merged.own"
        )
