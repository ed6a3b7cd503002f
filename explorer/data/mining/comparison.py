"""Compare each rule with all its shorter rules, which are counted in the transactions."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.formulas.floating import Floats, Ints
from explorer.core.tables.table import table_from_margins
from explorer.data.mining.basket_matrix import BasketMatrix
from explorer.data.mining.bitmap import NO_ITEM, Bitmap, Codes, chunks, items_in
from explorer.data.mining.listing import CodedRules, Rivals, number_rows, refuse_long_sides

MAX_SHORTER_RULES = 4_000_000
_MAX_LAYER_NUMBERS = 60_000_000  # in the arrays of one layer, before its repeats are merged
_CHUNK = 1 << 15


class _Layer(NamedTuple):
    """The given rules whose premises have one length, and those that longer ones contain."""

    premises: Codes  # distinct
    premise: Ints
    conclusion: Ints
    rows: Ints  # the given rules of this length
    places: Ints  # where those are in this layer
    in_layer_above: Ints  # where each rule of the layer above is here, without each of its items


def _layers(rules: CodedRules, sides: Codes) -> list[_Layer]:
    """A layer for each length of premise, from the empty one up."""
    lengths = rules.side_lengths[rules.premise]
    refuse_long_sides(int(lengths.max(initial=0)))
    layers: list[_Layer] = []
    for length in range(int(lengths.max(initial=0)), -1, -1):
        rows = np.flatnonzero(lengths == length)
        premise, given = pd.factorize(rules.premise[rows])
        blocks, keys = [sides[given, :length]], [(premise, rules.conclusion[rows])]
        if layers:
            above = layers[-1]
            numbers_needed = (length + 1) * (length * len(above.premises) + 4 * len(above.premise))
            so_far = sum(len(layer.premise) for layer in layers)
            if numbers_needed > _MAX_LAYER_NUMBERS or so_far > MAX_SHORTER_RULES:
                raise InputError(
                    "These rules contain too many shorter ones to compare them with. Lower the "
                    "maximum length, or raise the minimum support."
                )
            for left_out in range(length + 1):
                keys.append((above.premise + sum(map(len, blocks)), above.conclusion))
                blocks.append(np.delete(above.premises, left_out, axis=1))
        numbers, premises = number_rows(np.vstack(blocks))
        places, distinct = pd.factorize(
            np.concatenate([numbers[premise] << 32 | conclusion for premise, conclusion in keys])
        )
        own, shorter = places[: len(rows)], places[len(rows) :].reshape(length + 1, -1)
        layers.append(_Layer(premises, distinct >> 32, distinct & 0xFFFFFFFF, rows, own, shorter))
    return layers[::-1]


def _fisher(n: Ints | int, both: Ints, premise: Ints, conclusion: Ints) -> Floats:
    return np.asarray(table_from_margins(n, both, premise, conclusion).fisher_p("greater"))


class Comparison:
    """``best`` is each rule's most confident shorter rule. ``closest`` lacks one of its items, and
    is the one that it is least significantly better than."""

    def __init__(self, data: BasketMatrix, rules: CodedRules) -> None:
        bitmap = Bitmap(data, items_in(rules.sides))
        sides = bitmap.own_codes(rules.sides)
        self.improves = np.zeros(len(rules), bool)
        self.productive_p = np.ones(len(rules))
        layers = _layers(rules, sides)
        self.best, self.closest = (
            Rivals(
                np.full((len(rules), max(0, len(layers) - 2)), NO_ITEM, np.int32),
                rules.side_counts[rules.conclusion] / rules.n,
            )
            for _ in range(2)
        )
        # The premises of all layers are numbered through, so that a rival may come from any.
        premises = np.full((0, self.best.premise.shape[1]), NO_ITEM, np.int32)
        codes = np.append(bitmap.items, NO_ITEM).astype(np.int32)
        concluded = sides[:, : rules.side_lengths[rules.conclusion].max(initial=0)]
        below = None
        for length, layer in enumerate(layers):
            progress.report(length / len(layers))
            counts = bitmap.count_itemsets(layer.premises)[layer.premise]
            both = np.full(len(counts), -1)
            both[layer.places] = rules.both[layer.rows]
            unknown = np.flatnonzero(both < 0)
            both[unknown] = bitmap.count_itemsets(
                np.hstack(
                    [layer.premises[layer.premise[unknown]], concluded[layer.conclusion[unknown]]]
                )
            )
            own = _Counted(counts, both, layer.premise + len(premises))
            if below:
                self._compare(layer, own, below, layers[length - 1].in_layer_above, premises)
            if length < len(layers) - 1:
                padding = (0, 0), (0, premises.shape[1] - length)
                named = np.pad(codes[layer.premises], padding, constant_values=NO_ITEM)
                premises = np.vstack([premises, named])
            below = own

    def _compare(
        self, layer: _Layer, own: "_Counted", below: "_Counted", shorter: Ints, premises: Codes
    ) -> None:
        best = np.take_along_axis(shorter, below.record[shorter].argmax(axis=0)[None], 0)[0]
        improves = own.confidence > below.record[best]
        own.record = np.where(improves, own.confidence, below.record[best])
        own.record_premise = np.where(improves, own.premise, below.record_premise[best])
        rows, places = layer.rows, layer.places
        self.improves[rows] = improves[places]
        self.best.premise[rows] = premises[below.record_premise[best[places]]]
        self.best.confidence[rows] = below.record[best[places]]
        for part in chunks(len(rows), _CHUNK):
            here, rest = places[part], shorter[:, places[part]]
            p = _fisher(below.counts[rest], own.both[here], own.counts[here], below.both[rest])
            closest = np.take_along_axis(rest, p.argmax(axis=0)[None], 0)[0]
            self.productive_p[rows[part]] = p.max(axis=0)
            self.closest.premise[rows[part]] = premises[below.premise[closest]]
            self.closest.confidence[rows[part]] = below.confidence[closest]


class _Counted:
    """A layer's counts. ``record`` is the best confidence among a rule and its shorter rules."""

    def __init__(self, counts: Ints, both: Ints, premise: Ints) -> None:
        self.counts, self.both, self.premise = counts, both, premise
        self.confidence: Floats = both / np.maximum(counts, 1)
        self.record, self.record_premise = self.confidence, premise
