"""`trainlab grade` on classes of several sizes, and once more on the unchanged hand-ins.

python -m benchmarks.class_size SHEET SIZE ... [--challenge]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.classes import SHEETS, Class, grade


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheet", choices=SHEETS)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--challenge", action="store_true", help="the hand-ins answer it too")
    arguments = parser.parse_args()
    students = Class(arguments.sheet, arguments.challenge)
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            hand_ins, out = students.write(Path(scratch, "class"), size), Path(scratch, "out")
            first, again = grade(hand_ins, out), grade(hand_ins, out)
        print(
            f"{size} hand-ins: {first.seconds / size:.3f} s each, {first.own_megabytes:.0f} MB in "
            f"the command, {first.child_megabytes:.0f} MB in a worker; again {again.seconds:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
