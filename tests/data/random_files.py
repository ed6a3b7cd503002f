"""Seeded files of transactions in which the layout, size, language and habits are all drawn.

It imports nothing from the package, and most of its headings are unknown there.
"""

import csv
import io
import random
from collections import Counter
from datetime import date, timedelta

# The headings of an order, an item, a quantity, a price, a date and a place.
LANGUAGES = [
    ("order", "item", "qty", "price", "date", "store"),
    ("patient", "drug", "dose", "fee", "seen", "ward"),
    ("zettel", "sorte", "stk", "betrag", "tag", "filiale"),
    ("venda", "artigo", "unidades", "valor", "dia", "loja"),
    ("paragon", "towar", "sztuk", "cena", "dzień", "sklep"),
    ("kuitti", "tuote", "määrä", "hinta", "päivä", "kauppa"),
    ("чек", "товар", "штук", "цена", "день", "магазин"),
    ("伝票", "商品", "数量", "単価", "日付", "店舗"),
]
SIZES = [5, 6, 8, 12, 20, 50, 200, 600]
SYLLABLES = [x + y for x in "bdfgklmprstvz" for y in "aeiou"]


def words(draw, count, spaces=0.0):
    found = {}
    while len(found) < count:
        parts = 1 + (draw.random() < spaces)
        found[" ".join("".join(draw.choices(SYLLABLES, k=3)) for _ in range(parts))] = None
    return list(found)


class Shop:
    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        self.n, self.headings = draw.choice(SIZES), draw.choice(LANGUAGES)
        self.goods = words(
            draw, draw.choice([6, 10, 25, 80][: 2 + self.n // 20]), draw.random() / 2
        )
        popularity = [1 / (rank + 2) for rank in range(len(self.goods))]
        largest, repeats = draw.choice([3, 5, 9]), draw.random() < 0.4
        self.bought = [
            draw.choices(self.goods, popularity, k=draw.randint(1 + (i < 2), largest))
            for i in range(self.n)
        ]
        self.baskets = [list(dict.fromkeys(items)) for items in self.bought]
        if not repeats:
            self.bought = self.baskets
        start, form = draw.choice([1, 100, 53_001]), draw.choice(["{}", "{}", "T{}", "R-{:06}"])
        self.ids = [form.format(start + i) for i in range(self.n)]
        self.days = [date(2023, 5, 1) + timedelta(i // 4) for i in range(self.n)]


def basket_lines(shop):
    rows = shop.baskets
    if shop.draw.random() < 0.4:
        widest, mark = max(map(len, rows)), shop.draw.choice(["", "", "NA"])
        rows = [row + [mark] * (widest - len(row)) for row in rows]
    if shop.draw.random() < 0.5:
        rows = [[name, *row] for name, row in zip(shop.ids, rows, strict=True)]
        rows = [shop.headings[:2], *rows] if shop.draw.random() < 0.5 else rows
    return rows, shop.baskets


def baskets_in_cells(shop):
    mark = shop.draw.choice([",", ", ", ";", "|"])
    table = [shop.ids, [mark.join(items) for items in shop.bought], shop.days]
    headings = [*shop.headings[:2], shop.headings[4]]
    width = shop.draw.choice([2, 2, 3])
    return [headings[:width], *zip(*table[:width], strict=True)], shop.baskets


def order_lines(shop):
    draw = shop.draw
    prices = {item: f"{draw.uniform(1, 20):.2f}" for item in shop.goods}
    places = draw.choices(words(draw, 3), k=shop.n)
    rows = [
        (shop.ids[i], item, draw.randint(1, 4), prices[item], shop.days[i], places[i])
        for i, items in enumerate(shop.bought)
        for item in items
    ]
    if draw.random() < 0.25:
        draw.shuffle(rows)
    kept = [0, 1, *(column for column in range(2, 6) if draw.random() < 0.3)]
    if draw.random() < 0.3:
        draw.shuffle(kept)
    rows = [shop.headings, *rows] if draw.random() < 0.8 else rows
    return [[row[column] for column in kept] for row in rows], shop.baskets


def onehot(shop):
    draw = shop.draw
    yes, no = draw.choice([(1, 0), (1, ""), (True, False), ("x", ""), ("y", "n"), (None, 0)])
    rows = [
        [(yes or draw.randint(1, 5)) if item in basket else no for item in shop.goods]
        for basket in shop.baskets
    ]
    rows = [shop.goods, *rows]
    if draw.random() < 0.3:
        hours = [shop.headings[4], *(draw.randint(8, 19) for _ in shop.baskets)]
        rows = [[hour, *row] for hour, row in zip(hours, rows, strict=True)]
    if names := draw.choice([None, shop.ids, words(draw, shop.n)]):
        rows = [[name, *row] for name, row in zip([shop.headings[0], *names], rows, strict=True)]
    return rows, shop.baskets


def attributes(shop):
    draw = shop.draw
    headings = words(draw, draw.randint(2, 8))
    values = [
        draw.choice([words(draw, draw.randint(2, 5)), words(draw, 2), ["1", "2", "3", "4"]])
        for _ in headings
    ]
    rows = [[draw.choice(choices) for choices in values] for _ in range(shop.n)]
    if draw.random() < 0.3:
        rows.sort()
    baskets = [[f"{x}={y}" for x, y in zip(headings, row, strict=True)] for row in rows]
    if draw.random() < 0.3:
        headings = [shop.headings[0], *headings]
        rows = [[name, *row] for name, row in zip(shop.ids, rows, strict=True)]
    return [headings, *rows], baskets


LAYOUTS = [basket_lines, baskets_in_cells, order_lines, onehot, attributes]


def random_file(layout, seed):
    """The file's bytes, and how often each basket is in it."""
    shop = Shop(f"{layout.__name__} {seed}")
    rows, baskets = layout(shop)
    text = io.StringIO()
    csv.writer(text, delimiter=shop.draw.choice(",,;\t")).writerows(rows)
    return text.getvalue().encode(), Counter(map(frozenset, baskets))
