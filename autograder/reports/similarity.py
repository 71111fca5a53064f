"""Whole sheets that are near-copies of each other. A pointer for a human; it changes no mark."""

import ast
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

LENGTH = 12  # syntax nodes in a shingle
MIN_SHINGLES = 150  # less work than this is alike by chance
MIN_OVERLAP = 0.85  # Jaccard index
_BLOCK = 64  # hand-ins that are compared with all others at once


def shingles(trees: Iterable[ast.AST]) -> set[int]:
    """Blind to layout, comments, docstrings and the names of variables."""
    found: set[int] = set()
    for tree in trees:
        tokens = list(_tokens(tree))
        runs = (
            " ".join(tokens[start : start + LENGTH]) for start in range(len(tokens) - LENGTH + 1)
        )
        found.update(zlib.crc32(run.encode()) for run in runs)
    return found


def groups(work: Mapping[str, Sequence[int]]) -> list[list[str]]:
    names = [name for name, found in work.items() if len(found) >= MIN_SHINGLES]
    if len(names) < 2:
        return []
    sizes = np.array([len(work[name]) for name in names])
    hashes = np.concatenate([work[name] for name in names])
    columns = np.searchsorted(np.unique(hashes), hashes).astype("int32")
    starts = np.r_[0, sizes.cumsum()].astype("int32")
    matrix = sparse.csr_array((np.ones(len(columns), "float32"), columns, starts))
    blocks = []
    for start in range(0, len(names), _BLOCK):
        shared = matrix @ matrix[start : start + _BLOCK].T.toarray()
        union = sizes[:, None] + sizes[start : start + _BLOCK] - shared
        blocks.append(sparse.csr_array(shared >= MIN_OVERLAP * union))
    count, labels = csgraph.connected_components(sparse.hstack(blocks), directed=False)
    members = (
        [names[index] for index in np.flatnonzero(labels == label)] for label in range(count)
    )
    return [group for group in members if len(group) > 1]


def _tokens(tree: ast.AST) -> Iterator[str]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not (docstring or isinstance(node, ast.expr_context)):
            yield getattr(node, "attr", type(node).__name__)
            waiting += reversed(list(ast.iter_child_nodes(node)))
