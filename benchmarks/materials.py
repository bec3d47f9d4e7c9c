"""The benchmarks read the same materials papers as the recipes."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))

from recipes.materials import annotated_texts, parsed, training_texts, unpack_jats

__all__ = ["annotated_texts", "parsed", "training_texts", "unpack_jats"]
