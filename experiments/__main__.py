"""`python -m experiments STUDY`: play a study and print its tables."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from experiments import studies, tables
from sim7c import InputError

PAGE = studies.FOLDER.parent / "docs" / "findings.md"


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status."""
    parser = argparse.ArgumentParser(prog="python -m experiments", description="Play studies and print their tables.")
    parser.add_argument("studies", nargs="+", metavar="STUDY", help=f"{', '.join(studies.shipped())}; or a TOML file")
    parser.add_argument("--out", type=Path, default=Path("out/experiments"), metavar="FOLDER", help="for the JSON")
    parser.add_argument("--reuse", action="store_true", help="keep saved results whose options have not changed")
    parser.add_argument("--threads", type=int, metavar="N")
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--quick", action="store_true", help="play few games, to try a study out")
    size.add_argument("--write", action="store_true", help="also renew the tables in docs/findings.md")
    given = parser.parse_args(arguments)
    try:
        for study in [studies.read(name) for name in given.studies]:
            print(f"# {study.question}\n")
            played = study.play(given.out, quick=given.quick, reuse=given.reuse, threads=given.threads)
            for name, results in played:
                table = tables.table(study.steps[name], results)
                print(table, end="\n\n", flush=True)
                if given.write:
                    page = tables.placed(PAGE.read_text(encoding="utf-8"), f"{study.name}.{name}", table)
                    studies.save(PAGE, page)
            print("Figures that rest on stand-ins compare options, and are no forecast for the boxed game.\n")
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
