"""Wall time of the commands other than `grade`, on a copy of the course without any build."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.timing import ROOT, timed


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        for folder in ("book", "exercises", "solutions"):
            shutil.copytree(ROOT / folder, course / folder)
        for file in ("_config.yml", "_toc.yml"):
            shutil.copy(ROOT / file, course)

        def report(what: str, *arguments: str, status: int = 0) -> None:
            seconds = timed(course, "trainlab", *arguments, status=status).seconds
            print(f"{what}: {seconds:.2f} s", flush=True)

        report("help", "--help")
        report("error in the arguments", "grade", "nowhere", status=2)
        report("release of one sheet", "release", "dropout", "--solved", "worked")
        report("check of one sheet", "check", "worked/en/dropout/dropout.ipynb")
        report("check of all 18 blank sheets", "check", "exercises", status=1)
        report("book, first build", "book")
        report("book, unchanged", "book")
        with (course / "book" / "recipe.md").open("a", encoding="utf-8") as chapter:
            chapter.write("\nOne more paragraph.\n")
        report("book, one paragraph edited", "book")
        report("PDFs of the built book", "book", "--pdf")


if __name__ == "__main__":
    main()
