"""The page that JupyterLab opens on."""

import json

from trainlab.contents import course_folder
from trainlab.language import current, tr


def page(sheets: list[str]) -> str:
    steps = tr(
        """# Willkommen bei trainlab

1. Lesen Sie zuerst die [Einführung](chapters/de/index.ipynb), dann ein Kapitel.{book}
2. Lösen Sie das Übungsblatt dazu. **Umschalt + Eingabe** führt eine Zelle aus; die Testzelle unter
   jeder Aufgabe zeigt Punkte und Hinweise.
3. Speichern Sie, und geben Sie vor der Abgabe in einem Terminal (Datei → Neu → Terminal)
   `trainlab check` ein. Das prüft alle Blätter von oben nach unten, wie bei der Bewertung.

Ihre Notebooks werden nie überschrieben. Ein leeres Blatt neben dem alten erhalten Sie im Terminal
mit `trainlab start --fresh dropout`. {solutions}

| Kapitel | Übungsblatt |
|---|---|
""",
        """# Welcome to trainlab

1. Read the [introduction](chapters/en/index.ipynb) first, then a chapter.{book}
2. Solve its exercise sheet. **Shift + Enter** runs a cell; the test cell below each task shows
   points and hints.
3. Save, and before you hand in, type `trainlab check` in a terminal (File → New → Terminal). It
   checks all sheets from top to bottom, as grading does.

Your notebooks are never overwritten. To get a blank sheet beside the old one, type
`trainlab start --fresh dropout` in the terminal. {solutions}

| Chapter | Exercise sheet |
|---|---|
""",
    )
    return steps.format(book=_book(), solutions=_solutions()) + "".join(map(_row, sheets))


def _book() -> str:
    if not (course_folder() / "book").is_dir():
        return tr(
            " Seine Abbildungen erscheinen, wenn Sie die Zellen ausführen.",
            " Its figures appear when you run the cells.",
        )
    return tr(
        " Das Buch im zweiten Tab zeigt alle Abbildungen fertig; hier rechnen Sie sie selbst nach.",
        " The book in the second tab has all figures ready; here you compute them yourself.",
    )


def _solutions() -> str:
    if not (course_folder() / "solutions").is_dir():
        return tr(
            "Diese Ausgabe enthält keine Musterlösungen. Wer ohne Kurs lernt, findet sie im "
            "vollständigen Repository; siehe dort `docs/students.de.md`.",
            "This copy has no worked solutions. If you learn on your own, they are in the full "
            "repository; see `docs/students.md` there.",
        )
    return tr(
        "Wer ohne Kurs lernt, holt sich die Musterlösungen im Kursordner mit "
        "`python run.py release --solved workspace/worked`.",
        "If you learn on your own, get the worked solutions in the course folder with "
        "`python run.py release --solved workspace/worked`.",
    )


def _row(sheet: str) -> str:
    chapter, title = f"chapters/{current()}/{sheet}.ipynb", sheet
    if (original := course_folder() / chapter).exists():
        heading = json.loads(original.read_bytes())["cells"][0]["source"][0].strip("# \n")
        title = f"[{heading}]({chapter})"
    return f"| {title} | [{sheet}.ipynb](exercises/{current()}/{sheet}/{sheet}.ipynb) |\n"
