"""The commands' arguments and help, in both languages."""

import argparse
import locale
import os
from pathlib import Path
from typing import Any

from trainlab import workspace
from trainlab.language import LANGUAGES, set_language, tr

_ARGPARSE_IN_GERMAN = {
    "usage: ": "Aufruf: ",
    "positional arguments": "Argumente",
    "options": "Optionen",
    "show this help message and exit": "diese Hilfe zeigen",
    "%(prog)s: error: %(message)s\n": "%(prog)s: Fehler: %(message)s\n",
    "argument %(argument_name)s: %(message)s": "%(argument_name)s: %(message)s",
    "the following arguments are required: %s": "Es fehlt: %s",
    "unrecognized arguments: %s": "Unbekannte Argumente: %s",
    "ambiguous option: %(option)s could match %(matches)s": "%(option)s passt zu %(matches)s",
    "expected one argument": "erwartet einen Wert",
    "invalid choice: %(value)r (choose from %(choices)s)": "%(value)r gibt es nicht (%(choices)s)",
}
# argparse has no other way to take a translation without compiled gettext files.
vars(argparse)["_"] = lambda text: tr(_ARGPARSE_IN_GERMAN.get(text) or text, text)


def parse(words: list[str]) -> argparse.Namespace:
    """Also sets the language: that of --lang, else the workspace's, else the system's."""
    set_language(workspace.language(workspace.default()) or _system_language())
    if given := _common().parse_known_args(words)[0].lang:
        set_language(given)
    arguments = _parser().parse_args(words or ["--help"])
    if arguments.command == "start":
        set_language(arguments.lang or workspace.language(arguments.folder) or tr("de", "en"))
    return arguments


def _common() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="trainlab", add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", choices=LANGUAGES, help="Sprache / language")
    return parser


def _parser() -> argparse.ArgumentParser:
    about = tr(
        "Neuronale Netze gut trainieren: der Kurs", "Training neural networks well: the course"
    )
    parser = argparse.ArgumentParser(prog="trainlab", description=about)
    commands = parser.add_subparsers(dest="command", required=True, metavar=tr("BEFEHL", "COMMAND"))

    def command(name: str, de: str, en: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=tr(de, en), description=tr(de, en), parents=[_common()]
        )

    flag: dict[str, Any] = {"action": "store_true"}

    add = command(
        "start", "Buch und JupyterLab öffnen", "open the book and JupyterLab"
    ).add_argument
    text = tr("Ihr Arbeitsordner (workspace)", "your working folder (workspace)")
    add("folder", nargs="?", type=Path, default=workspace.default(), metavar="DIR", help=text)
    text = tr("ein leeres Blatt neben das alte legen", "put a blank sheet beside the old one")
    add("--fresh", metavar="SHEET", help=text)
    add("--no-browser", **flag, help=tr("nur die Adressen ausgeben", "only print the addresses"))

    add = command("check", "eigene Übungsblätter prüfen", "check your own sheets").add_argument
    text = tr("Notebooks oder Ordner (workspace)", "notebooks or folders (workspace)")
    add("paths", nargs="*", type=_existing, metavar="NOTEBOOK", help=text)
    add("--json", **flag, help=tr("Ausgabe für Programme", "output for programs"))

    add = command(
        "book", "das Buch in _build/site bauen", "build the book in _build/site"
    ).add_argument
    add(
        "--pdf", **flag, help=tr("auch ein PDF je Sprache drucken", "also print a PDF per language")
    )
    text = tr("stattdessen chapters/ neu erzeugen", "regenerate chapters/ instead")
    add("--update", nargs="*", metavar="PAGE", help=text)

    add = command("release", "die Übungsblätter erzeugen", "generate the sheets").add_argument
    add("sheets", nargs="*", metavar="SHEET", help=tr("nur diese Blätter", "only these sheets"))
    add("--check", **flag, help=tr("exercises/ nur vergleichen", "only compare exercises/"))
    text = tr("gelöste Notebooks hierhin schreiben", "write worked notebooks here")
    add("--solved", type=Path, metavar="DIR", help=text)

    add = command("grade", "Abgaben bewerten", "grade hand-ins").add_argument
    text = tr("ein Ordner oder ein Zip aus dem LMS", "a folder, or a zip from the LMS")
    add("handins", type=_existing, metavar="HANDINS", help=text)
    text = tr("Ordner für den Stand (grading)", "folder for the state (grading)")
    add("--out", type=Path, default="grading", metavar="DIR", help=text)
    text = tr("Abgaben zugleich (eine je Kern)", "hand-ins at once (one per core)")
    add("--jobs", type=_positive, metavar="N", help=text)
    text = tr("Bewertungstabelle des LMS", "the LMS's grading table")
    add("--worksheet", type=_existing, metavar="CSV", help=text)
    add("--sheet", default="", help=tr("nur dieses Blatt bewerten", "grade this sheet only"))
    add(
        "--no-sandbox", **flag, help=tr("Abgaben ungeschützt ausführen", "run hand-ins unprotected")
    )
    return parser


def _system_language() -> str:
    names = [*map(os.environ.get, ("LC_ALL", "LANG")), locale.getlocale()[0]]
    name = next(filter(None, names), "")
    return "de" if name.lower().startswith(("de", "german")) else "en"


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(tr(f"{text} gibt es nicht", f"there is no {text}"))
    return Path(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(tr("erwartet eine Zahl ab 1", "expects a number from 1"))
    return int(text)
