"""Pairs of items that avoid each other: the sieve's tests, on their lower tails."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.core import progress
from explorer.core.formulas.floating import Ints
from explorer.data.mining.basket_matrix import BasketMatrix
from explorer.data.mining.bitmap import chunks
from explorer.data.mining.listing import CodedRules
from explorer.data.mining.pairs import distinct_fisher_p, refuse_large_baskets
from explorer.data.mining.sieve import STEPS, Sieve, could_pass, levels_of, sift

_BATCH_PAIRS = 1 << 20


def sift_avoiding_pairs(
    data: BasketMatrix, min_expected: float, alpha: float, correction: str
) -> tuple[CodedRules, Sieve]:
    """The rarer item is the premise, unless the conclusion is fixed."""
    refuse_large_baskets(data)
    with progress.stage(0, 0.7):
        premise, conclusion, both = np.hstack([np.empty((3, 0), np.int64), *_rare(data, alpha)])
    sides = np.arange(len(data.items), dtype=np.int32)[:, None]
    rules = CodedRules(data.n, data.items, sides, data.counts, premise, conclusion, both)
    p = distinct_fisher_p(data.n, both, data.counts[premise], data.counts[conclusion], "less")
    rules = rules.take(could_pass(p, levels_of(data, rules, alpha, 2), correction))
    with progress.stage(0.7, 1):
        sieve = sift(data, rules, alpha, 2, negative=True)
    expected = sieve.baseline(STEPS).confidence * rules.side_counts[rules.premise]
    frequent = expected >= min_expected * (1 - 1e-9)
    return rules, replace(sieve, may_improve=frequent, improves=frequent)


def _rare(data: BasketMatrix, alpha: float) -> Iterator[Ints]:
    """The two items and the count of each pair that meets less often than Fisher's test allows."""
    counts, order = data.counts, np.argsort(data.counts, kind="stable")
    rank = np.argsort(order)
    weighted = data.matrix.multiply(data.weights[:, None]).tocsr()
    holders = data.matrix.T.tocsr().astype(np.int64)
    conclusions = order if data.conclusion is None else np.array([data.conclusion])
    for batch in chunks(len(conclusions), _BATCH_PAIRS // len(order)):
        progress.report(batch.start / len(conclusions))
        some = conclusions[batch]
        both = (holders[some] @ weighted).toarray()
        expected = counts[some, None] * (counts / data.n)
        # By Markov's inequality, p is at least 1 − expected.
        possible = (both < expected) & (expected >= 1 - alpha)
        if data.conclusion is None:
            possible &= rank < rank[some, None]
        if data.item_columns is not None:  # two values of one column never meet, which is no news
            possible &= data.item_columns != data.item_columns[some, None]
        row, x = np.nonzero(possible)
        p = distinct_fisher_p(data.n, both[row, x], counts[x], counts[some[row]], "less")
        yield np.stack([x, some[row], both[row, x]])[:, p <= alpha]
