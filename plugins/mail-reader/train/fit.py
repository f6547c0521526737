"""Fit the judge of each question to its examples: once without each fold, and once with all.

usage: fit.py [--without PART]... VECTORS FOLDER QUESTION...
"""

import argparse
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
from numpy.typing import NDArray

import losses
from formats import SUM_UNIT, Examples, Floats, Forest, read_examples, read_vectors, write_judge
from words import fit_linear, meaning_matrices, product, spelling_matrix

FOLDS = 4
SPELLING_PENALTY = 1.5
MEANING_PENALTY = 4.0


@dataclass(frozen=True)
class Size:
    trees: int
    leaves: int
    rate: float
    # Splits at random thresholds, which suit a question whose few strong facts are smooth.
    loose: bool = False


SIZES = {
    "alters": Size(300, 16, 0.1, loose=True),
    "reminds": Size(96, 8, 0.15, loose=True),
    "moves": Size(180, 8, 0.1, loose=True),
    "moves-onward": Size(144, 6, 0.1, loose=True),
    "cancels": Size(180, 8, 0.1, loose=True),
    "ends": Size(144, 6, 0.1, loose=True),
    "reinstates": Size(144, 6, 0.1, loose=True),
    "old": Size(228, 24, 0.1),
    "new": Size(228, 24, 0.1),
    "about": Size(120, 20, 0.14),
    "new-place": Size(60, 10, 0.14),
    "event": Size(300, 40, 0.06),
    "deadline": Size(240, 16, 0.07),
    "cancelled": Size(120, 10, 0.1),
    "offered": Size(96, 8, 0.1),
    "start": Size(240, 24, 0.12),
    "title": Size(240, 32, 0.14),
    "same": Size(144, 10, 0.07),
    "place": Size(120, 24, 0.16),
    "end": Size(72, 12, 0.16),
    "series": Size(72, 6, 0.1),
    "right": Size(360, 6, 0.05, loose=True),
}


class Question:
    """The examples of a question. Part FOLDS stands for all of them, and each lower one for all but that fold."""

    def __init__(self, name: str, examples: Examples, vectors: Floats, without: list[str]) -> None:
        self.size, self.examples, self.without = SIZES[name], examples, without
        self.is_choice = examples.options.max() > 1
        self.row_folds = np.repeat(examples.folds, examples.options)
        self.spellings, self.by_spelling = spelling_matrix(examples)
        self.by_word, self.word_vectors = meaning_matrices(examples, vectors)

    def loss(self, chosen: NDArray[np.bool_]) -> losses.Loss:
        e = self.examples
        gains = e.gains[np.repeat(chosen, e.options)]
        if self.is_choice:
            return losses.choice(gains, e.weights[chosen], e.options[chosen])
        return losses.yes_or_no(gains, e.weights[chosen])

    def fit_words(self, part: int) -> tuple[Floats, Floats]:
        rows, loss = self.row_folds != part, self.loss(self.examples.folds != part)
        spelling = fit_linear(product(self.by_spelling[rows]), loss, SPELLING_PENALTY)
        meaning = fit_linear(product(self.by_word[rows], self.word_vectors), loss, MEANING_PENALTY)
        return spelling * ("spelling" not in self.without), meaning * ("meaning" not in self.without)

    def table(self, words: list[tuple[Floats, Floats]]) -> NDArray[np.float32]:
        """Put before each row's facts the sums of its words, by the models that never saw its fold."""
        e = self.examples
        sums = np.zeros((len(e.gains), 2))
        for fold, (spelling, meaning) in enumerate(words[:FOLDS]):
            rows = self.row_folds == fold
            sums[rows, 0] = self.by_spelling[rows] @ spelling
            sums[rows, 1] = self.by_word[rows] @ (self.word_vectors @ meaning)
        sums = np.trunc(sums * SUM_UNIT)
        best = np.repeat(np.maximum.reduceat(sums, np.cumsum(e.options) - e.options), e.options, axis=0)
        return np.hstack([sums, sums - best, e.facts * ("facts" not in self.without)], dtype=np.float32)

    def fit_trees(self, table: NDArray[np.float32], part: int) -> lightgbm.Booster:
        loss = self.loss(self.examples.folds != part)
        parameters = {
            "objective": lambda scores, _: loss(scores)[1:],
            "num_leaves": self.size.leaves,
            "learning_rate": self.size.rate,
            "extra_trees": self.size.loose,
            "feature_fraction": 0.6 if self.size.loose else 0.35,
            "min_data_in_leaf": 12,
            "min_sum_hessian_in_leaf": 0.1,
            "lambda_l2": 1.5,
            "max_bin": 63,
            "use_missing": False,
            "seed": 1,
            "deterministic": True,
            "force_col_wise": True,
            "num_threads": 1,
            "verbosity": -1,
        }
        return lightgbm.train(parameters, lightgbm.Dataset(table[self.row_folds != part]), self.size.trees)

    def unseen_loss(self, table: NDArray[np.float32], boosters: list[lightgbm.Booster]) -> float:
        total = 0.0
        for fold in np.unique(self.examples.folds):
            scores = np.asarray(boosters[fold].predict(table[self.row_folds == fold], num_threads=1))
            total += self.loss(self.examples.folds == fold)(scores)[0]
        return total / float(self.examples.weights.sum())


def flatten(booster: lightgbm.Booster) -> Forest:
    forest = Forest([], [], [])
    for tree in booster.model_to_string().split("end of trees")[0].split("Tree=")[1:]:
        fields = {key: value.split() for key, _, value in (line.partition("=") for line in tree.splitlines())}
        first_node, first_leaf = len(forest.nodes) // 4, len(forest.leaves)
        splits = list(zip(*(fields[key] for key in ("split_feature", "threshold", "left_child", "right_child")), strict=True))
        forest.roots.append(first_node if splits else ~first_leaf)
        forest.leaves += map(float, fields["leaf_value"])
        for fact, threshold, *children in splits:
            forest.nodes += [int(fact), math.floor(float(threshold))]
            forest.nodes += [child + first_node if child >= 0 else child - first_leaf for child in map(int, children)]
    return forest


def fit(name: str, folder: Path, vectors: Floats, without: list[str]) -> None:
    question = Question(name, read_examples(folder / f"{name}.examples"), vectors, without)
    parts = range(FOLDS + 1)
    with ThreadPoolExecutor(2) as pool:
        words = list(pool.map(question.fit_words, parts))
        table = question.table(words)
        boosters = list(pool.map(lambda part: question.fit_trees(table, part), parts))
    for part, (spelling, meaning), booster in zip(parts, words, boosters, strict=True):
        path = folder / ("all" if part == FOLDS else str(part)) / f"{name}.judge"
        write_judge(path, question.examples.names, question.spellings, spelling, meaning, flatten(booster))
    count, loss = len(question.examples.options), question.unseen_loss(table, boosters)
    print(f"  {name}: {count} examples, {len(table)} rows, loss {loss:.4f} on unseen sources", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", action="append", default=[], choices=["spelling", "meaning", "facts"])
    parser.add_argument("vectors", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("questions", nargs="+", choices=SIZES)
    args = parser.parse_args()
    vectors = read_vectors(args.vectors)
    for name in sorted(args.questions):
        fit(name, args.folder, vectors, args.without)


if __name__ == "__main__":
    main()
