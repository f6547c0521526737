"""The files that pass between Go and Python. Package decide reads the weights, and examples.go writes the examples.

All numbers are little-endian, and a list begins with its length as a uint32.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

WIDTH = 64  # of a word's vector
ROLES = 7  # in which words count by their meaning
UNIT = 1 << 16  # the size of 1 in a weight
SUM_UNIT = 100  # and in the sums that the trees are given
VECTOR_UNIT = 256  # the length of a word's vector as it is stored


def word_hash(word: str) -> int:
    """FNV-1a."""
    value = 2166136261
    for byte in word.encode():
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value


def packed(values: Floats | Ints | list[int], kind: str) -> bytes:
    array = np.asarray(values).astype(kind)
    return array.size.to_bytes(4, "little") + array.tobytes()


def write_vectors(path: Path, hashes: list[int], vectors: Floats) -> None:
    order = np.argsort(hashes)
    small = np.clip(np.rint(vectors[order] * VECTOR_UNIT), -127, 127)
    path.write_bytes(packed(np.array(hashes)[order], "<u4") + packed(small, "i1"))


class Lists:
    """Reads the lists of a file one after another."""

    def __init__(self, path: Path) -> None:
        self.rest = memoryview(path.read_bytes())

    def take(self, kind: str) -> NDArray[np.generic]:
        items = np.frombuffer(self.rest[4:], kind, int.from_bytes(self.rest[:4], "little"))
        self.rest = self.rest[4 + items.nbytes :]
        return items

    def ints(self, kind: str = "<i4") -> Ints:
        return self.take(kind).astype(np.int64)

    def floats(self, kind: str = "<f4") -> Floats:
        return self.take(kind).astype(np.float64)


def read_vectors(path: Path) -> Floats:
    lists = Lists(path)
    lists.take("<u4")
    return lists.floats("i1").reshape(-1, WIDTH) / VECTOR_UNIT


@dataclass
class Examples:
    """The examples of one question. Each has one row for a yes or no, or a row for each option of a choice."""

    names: bytes
    options: Ints  # by example, as are the next three
    folds: Ints
    sources: Ints
    weights: Floats
    gains: Floats  # by row, as are the next three
    facts: NDArray[np.float32]
    spelling_counts: Ints
    meaning_counts: Ints
    spellings: Ints  # by word, as are the last two
    roles: Ints
    vector_rows: Ints


def read_examples(path: Path) -> Examples:
    lists = Lists(path)
    names = lists.take("u1").tobytes()
    by_example = lists.ints(), lists.ints(), lists.ints(), lists.floats()
    gains = lists.floats()
    facts = lists.take("<i4").astype(np.float32).reshape(len(gains), -1)
    by_word = lists.ints(), lists.ints(), lists.ints("<u4"), lists.ints(), lists.ints()
    return Examples(names, *by_example, gains, facts, *by_word)


@dataclass
class Forest:
    """Trees in one table. A node is a fact, the most it may be to go left, and both children; ~n is leaf n."""

    roots: list[int]
    leaves: list[float]
    nodes: list[int]


def write_judge(path: Path, names: bytes, spellings: Ints, weights: Floats, meanings: Floats, forest: Forest) -> None:
    def whole(values: Floats | list[float]) -> bytes:
        return packed(np.rint(np.asarray(values) * UNIT), "<i4")

    path.parent.mkdir(exist_ok=True)
    head = len(names).to_bytes(4, "little") + names
    words = packed(spellings, "<u4") + whole(weights) + whole(meanings)
    path.write_bytes(head + words + packed(forest.roots, "<i4") + whole(forest.leaves) + packed(forest.nodes, "<i4"))
