"""Parsing Python from several threads."""

import ast
import threading

# Some releases of Python 3.11 and 3.12 raise SystemError when two threads are in `ast.parse`.
_PARSING = threading.Lock()


def parse(code: str, filename: str = "<unknown>") -> ast.Module:
    with _PARSING:
        return ast.parse(code, filename)
