"""What Browser shows: the style, the guide made from the query library, and the address of a word."""

import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from kanrengo.compose.instance import Instance
from kanrengo.cypher.catalog import query_text
from kanrengo.cypher.library import QUOTED_OR_COMMENT, LibraryQuery, library, parse_query

FOLDER = Path(__file__).parent
GUIDE = "browser/kanrengo.html"
PICTURES = ("neighbourhood", "senses", "document")
# Browser reports its address, and so the word in it, whatever the server's settings say.
_CRASH_REPORTS = re.compile(rb'dsn:"https://[^"]+"')
_NO_REFERRER = b'<meta name="referrer" content="no-referrer">'
_PARAMETER = re.compile(rf"{QUOTED_OR_COMMENT.pattern}|\$(\w+)", re.DOTALL)


def address(instance: Instance, key: str | None = None) -> str:
    """Browser's address, with a term's neighbourhood ready in the editor."""
    options = {"dbms": instance.bolt}
    if key:
        lang, _, word = key.partition(":")
        options |= {"cmd": "edit", "arg": filled(picture("neighbourhood"), {"word": word, "lang": lang})}
    return f"{instance.http}/browser/?{urlencode(options, quote_via=quote, safe=':/')}"


def commands_on_connect(instance: Instance) -> str:
    rules = re.findall(r"([\w.]+)\s*\{(.*?)\n\}", (FOLDER / "style.grass").read_text(), re.DOTALL)
    style = {selector: dict(re.findall(r'([\w-]+): "?(.*?)"?;', body)) for selector, body in rules}
    guide = "" if instance.docker else f"; play {instance.http}/{GUIDE}"
    return f"style {json.dumps(style)}{guide}"


def add_guide(jar: Path, copy: Path) -> None:
    """Copy Browser's pages, with the guide among them, to an archive of the kind that Neo4j serves."""
    with zipfile.ZipFile(jar) as original, zipfile.ZipFile(copy, "w") as changed:
        for name in sorted(name for name in original.namelist() if name.startswith("browser/")):
            content = original.read(name)
            if name == "browser/index.html":
                content = content.replace(b"<head>", b"<head>" + _NO_REFERRER, 1)
            elif name.endswith(".js"):
                content = _CRASH_REPORTS.sub(b'dsn:""', content)
            changed.writestr(name, content)
        changed.writestr(GUIDE, guide().encode("ascii", "xmlcharrefreplace"))


def guide() -> str:
    import jinja2

    template = jinja2.Template((FOLDER / "guide.html").read_text(encoding="utf-8"), autoescape=True)
    return str(
        template.render(pictures=list(map(picture, PICTURES)), library=library("neo4j"), filled=filled)
    )


def picture(name: str) -> LibraryQuery:
    """A query that gives nodes, which Browser draws."""
    return parse_query(name, query_text(f"pictures/{name}", "neo4j"))


def filled(query: LibraryQuery, given: Mapping[str, Any] | None = None) -> str:
    """The query with its values written in: a link to Browser carries a query or parameters, not both."""
    values = query.defaults | dict(given or {})
    return _PARAMETER.sub(
        lambda found: literal(values[found[1]]) if found[1] in values else found[0], query.text
    )


def literal(value: object) -> str:
    """JSON is Cypher too. Browser decodes its address early, and would cut the query at a bare & or #."""
    return re.sub("[&#%;]", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
