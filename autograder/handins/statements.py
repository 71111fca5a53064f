"""A code cell as top-level statements, with the names that each binds and uses. Nothing is run."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from trainlab import syntax

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*|(?m:(?<![^\s=])%time +)")
warnings.filterwarnings("ignore", module="<hand-in>")


@dataclass(eq=False)
class Statement:
    node: ast.stmt
    source: str  # normalised, so that layout and comments make no difference
    cell: int

    @cached_property
    def binds(self) -> set[str]:
        return set(_bound(self.node))

    @cached_property
    def uses(self) -> set[str]:
        """The notebook's names that it reads. A function's own variables are not among them."""
        try:
            tables = [symtable.symtable(self.source, "<hand-in>", "exec")]
        except SyntaxError:
            return set()  # It will not run either.
        for table in tables:
            tables += table.get_children()
        symbols = (symbol for table in tables for symbol in table.get_symbols())
        return {it.get_name() for it in symbols if it.is_global() and it.is_referenced()}

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, Definition)

    @property
    def first_line(self) -> str:
        return self.source.partition("\n")[0][:100]


def split(code: str, cell: int = -1) -> list[Statement]:
    """Raises SyntaxError."""
    try:
        try:
            tree = syntax.parse(code, "<hand-in>")
        except SyntaxError:
            from IPython.core.inputtransformer2 import TransformerManager

            python = TransformerManager().transform_cell(_WRAPPING_MAGIC.sub("", code))
            tree = syntax.parse(python, "<hand-in>")
        return [Statement(node, ast.unparse(node), cell) for node in tree.body]
    except (ValueError, RuntimeError, MemoryError, IndexError) as error:
        raise SyntaxError(str(error)) from error


def needed(start: Iterable[Statement], statements: Sequence[Statement]) -> list[Statement]:
    """`start`, and every statement that binds a name which they use, directly or not."""
    found = list(start)
    own = {name for statement in found for name in statement.binds}
    for statement in found:
        wanted = statement.uses - own
        own |= wanted
        found += [other for other in statements if other.binds & wanted and other not in found]
    return found


def forbidden_uses(statements: Iterable[Statement], forbidden: Iterable[str]) -> list[str]:
    """A student's own variable or attribute may have a forbidden name."""
    used, own = set(), set()
    for node in (node for statement in statements for node in ast.walk(statement.node)):
        match node:
            case ast.Attribute(value=ast.Name(id="self")):
                pass
            case ast.Attribute(attr=name) | ast.Name(id=name, ctx=ast.Load()):
                used.add(("attribute" if isinstance(node, ast.Attribute) else "name", name))
            case ast.alias(name=name):
                used.add(("attribute", name.rpartition(".")[2]))
            case ast.Call(func=ast.Name(id="getattr"), args=[_, ast.Constant(value=str(name)), *_]):
                used.add(("attribute", name))
            case (
                ast.Name(id=name)
                | ast.arg(arg=name)
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
            ):
                own.add(name)
    hits = {name for kind, name in used if kind == "attribute" or name not in own}
    return sorted(hits & set(forbidden))


def _bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, Definition):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)
