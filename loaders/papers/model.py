"""spaCy's English model: the installed one, or else a copy that the first use fetches into the cache folder.

Nothing is installed, since the Python at hand may have no installer, or not be ours to change.
"""

from __future__ import annotations

import hashlib
import importlib.util
import io
import zipfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from kanrengo import progress
from kanrengo.errors import SetupError, require_extra
from kanrengo.files.checksums import fetched_folder
from kanrengo.home import shared_cache

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
RELEASE = f"{MODEL}-3.8.0"
URL = f"https://github.com/explosion/spacy-models/releases/download/{RELEASE}/{RELEASE}-py3-none-any.whl"
SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
UNUSED_COMPONENTS = ("attribute_ruler", "lemmatizer", "ner", "senter")
SILENT_SECONDS = 60


def ensure_model() -> str | Path:
    """What spaCy loads it by."""
    require_extra("papers", "spacy")
    if importlib.util.find_spec(MODEL):
        return MODEL
    return fetched_folder(shared_cache() / RELEASE, _fetch) / MODEL / RELEASE


@cache
def parser() -> Language:
    model = ensure_model()
    import spacy

    return spacy.load(model, exclude=UNUSED_COMPONENTS)


def _fetch(folder: Path) -> None:
    import requests  # spaCy's own, with certificates that python.org's Python lacks on a Mac

    with progress.task(f"Fetching spaCy's {MODEL} (13 MB, first use only)"):
        try:
            answer = requests.get(URL, timeout=SILENT_SECONDS)
            answer.raise_for_status()
        except requests.RequestException as error:
            raise _failed(str(error)) from None
    if hashlib.sha256(answer.content).hexdigest() != SHA256:
        raise _failed("another file arrived, perhaps a proxy's page")
    zipfile.ZipFile(io.BytesIO(answer.content)).extractall(folder)


def _failed(cause: str) -> SetupError:
    return SetupError(
        f"Papers need spaCy's English model, and fetching it failed ({cause}). Check the connection, or "
        f"download {URL} elsewhere and install it beside kanrengo: `pip install FILE`, or "
        "`uv tool install --with FILE ...`."
    )
