"""The queries that users run by name. Each file's leading comments describe it and give its defaults."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from kanrengo.cypher.catalog import query_names, query_text
from kanrengo.cypher.store import Dialect
from kanrengo.errors import InputError, UsageError

QUOTED_OR_COMMENT = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|//[^\n\r]*|/\*.*?\*/""", re.DOTALL
)
_DEFAULT = re.compile(r"\$(\w+)\s*=\s*(.+)")
_NO_ROWS = "No rows: "


@dataclass(frozen=True)
class LibraryQuery:
    name: str
    description: str
    defaults: dict[str, Any]
    text: str
    """The query without its leading comments."""
    no_rows: str = ""
    """What an empty result means."""

    @property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r"\$(\w+)", QUOTED_OR_COMMENT.sub(" ", self.text))))

    def bound(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A value for each parameter."""
        values, parameters = self.defaults | dict(given), self.parameters
        if unknown := [name for name in given if name not in parameters and self.name]:
            raise UsageError(
                f"{self.name} has no parameter {unknown[0]!r}. It takes: {', '.join(parameters) or 'none'}."
            )
        if missing := [name for name in parameters if name not in values]:
            raise UsageError(f"The query needs a value for ${missing[0]}. Add --param {missing[0]}=VALUE.")
        return {name: values[name] for name in parameters}

    def typed(self, name: str, text: str) -> Any:
        """A typed value: of its default's type, and without a default JSON if it is JSON, or else text."""
        default = self.defaults.get(name)
        if isinstance(default, str):
            return text
        try:
            value = json.loads(text, parse_constant=str)
        except (ValueError, RecursionError):
            value = text
        if isinstance(default, float) and type(value) is int:
            return float(value)
        if default is not None and type(value) is not type(default):
            raise UsageError(f"The parameter {name} takes a value like {json.dumps(default)}, not {text!r}.")
        return value


def library(dialect: Dialect) -> list[LibraryQuery]:
    return [parse_query(name, query_text(f"library/{name}", dialect)) for name in query_names("library")]


def parse_query(name: str, source: str) -> LibraryQuery:
    """A line such as `// $word = "野球"` gives a parameter's default, as JSON."""
    lines = source.split("\n")
    comments = [line[2:].strip() for line in takewhile(lambda line: line.startswith("//"), lines)]
    try:
        defaults = {
            found[1]: json.loads(found[2]) for line in comments if (found := _DEFAULT.fullmatch(line))
        }
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}: the default {error.doc} is not JSON. Put text in double quotes."
        ) from error
    prose = [line for line in comments if line and not _DEFAULT.fullmatch(line)]
    description = " ".join(line for line in prose if not line.startswith(_NO_ROWS))
    no_rows = " ".join(line for line in prose if line.startswith(_NO_ROWS))
    return LibraryQuery(name, description, defaults, "\n".join(lines[len(comments) :]).strip(), no_rows)
