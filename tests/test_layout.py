"""Rules about the tree as a whole."""

import re

from conftest import ROOT


def test_imports_point_one_way():
    for path in [*ROOT.glob("trainlab/**/*.py"), *ROOT.glob("autograder/**/*.py")]:
        imported = re.findall(r"(?m)^\s*(?:from|import) ([\w.]+)", path.read_text("utf-8"))
        if path.name not in ("cli.py", "__main__.py"):
            assert "trainlab.cli" not in imported, path
            if path.is_relative_to(ROOT / "trainlab"):
                assert not [name for name in imported if name.startswith("autograder")], path
