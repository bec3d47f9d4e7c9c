"""Run the benchmarks of speed and memory one after another. Each script also runs alone."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from materials import unpack_jats

HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ja/, en/ and materials/")
    parser.add_argument("only", nargs="*", help="names of benchmarks; all by default")
    parser.add_argument(
        "--wikipedia2vec", default="wikipedia2vec", help="the executable of the peer of build"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as papers:
        unpack_jats(args.data, Path(papers))
        benchmarks = {
            "analyze": ["analyze_speed.py", args.data],
            "features": ["feature_speed.py", args.data],
            "build": ["build_speed.py", args.data, "--peer", args.wikipedia2vec, "--runs", 1],
            "scale": ["build_scale.py"],
            "save": ["save_speed.py", args.data],
            "neo4j": ["neo4j_speed.py", "documents", args.data],
            "large": ["neo4j_speed.py", "large"],
            "packs": ["pack_speed.py"],
            "papers": ["papers_add.py", args.data],
            "tags": ["tags.py", args.data],
            "steps": ["steps_search.py", papers],
            "report": ["report_speed.py", args.data],
        }
        if unknown := set(args.only) - set(benchmarks):
            parser.error(f"there is no {', '.join(unknown)}; choose from {', '.join(benchmarks)}")
        for name in args.only or benchmarks:
            script, *words = benchmarks[name]
            print(f"\n## {name}", flush=True)
            subprocess.run([sys.executable, HERE / str(script), *map(str, words)], check=True)


if __name__ == "__main__":
    main()
