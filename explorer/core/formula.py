"""Parse a formula in a, b, c, d, n and k = ad − bc, as people write it, into a tree.

Built-in and typed measures share this parser. Nothing in a formula is ever run as code.
"""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, NoReturn

from explorer.core.errors import InputError

VARIABLES = "abcdnk"
MAX_LENGTH = 200
MAX_DEPTH = 12
MAX_COSTLY = 8  # roots, logarithms and powers above the cube
MAX_DIGITS = 20

_FUNCTIONS = ("sqrt", "log10", "log2", "log", "ln", "abs", "min", "max")
_COSTLY = ("^", "sqrt", "log10", "log2", "log", "ln")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_SPELLINGS = {"−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "÷": "/", "**": "^", "√": "sqrt"}
_POWERS = {"²": "2", "³": "3"}
_NAME = "|".join([*_FUNCTIONS, *VARIABLES])
_TOKEN = re.compile(
    rf"(?P<number>[0-9]+\.?[0-9]*|\.[0-9]+)|(?P<name>{_NAME})|(?P<sign>\*\*|\S)",
    re.IGNORECASE | re.ASCII,
)
_WORD = re.compile(r"[^\W\d²³]+")
_KNOWN_WORD = re.compile(f"(?:{_NAME})+", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Node:
    """A number or variable (no operands), or an operator or function with its operands."""

    symbol: str
    operands: tuple["Node", ...] = ()


class _Token(NamedTuple):
    kind: str
    text: str
    place: int


def parse(text: str) -> Node:
    """Parse ``text``, or raise InputError with the place and the reason.

    Writing two things side by side multiplies them and binds tighter than ``/``:

    >>> parse("ad/bc") == parse("(a*d)/(b*c)")
    True
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula may have {MAX_LENGTH} characters; this one has {len(text)}.")
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = self._tokenize()
        self.position = 0
        self.open: list[str] = []

    def _tokenize(self) -> list[_Token]:
        for word in _WORD.finditer(self.text):
            if not _KNOWN_WORD.fullmatch(word[0]):
                self._refuse(
                    word.start(),
                    f"“{word[0]}” is unknown. Use a, b, c, d, n, k, sqrt, log, abs, min and max",
                )
        tokens = []
        for match in _TOKEN.finditer(self.text):
            text = _SPELLINGS.get(match[0], match[0].lower())
            if text in _POWERS:
                tokens.append(_Token("sign", "^", match.start()))
                tokens.append(_Token("number", _POWERS[text], match.start()))
            elif not text.isspace():
                kind = "name" if text == "sqrt" else str(match.lastgroup)
                tokens.append(_Token(kind, text, match.start()))
        costly = [
            token
            for token, following in pairwise(tokens)
            if token.text in _COSTLY and following.text not in _POWERS.values()
        ]
        if len(costly) > MAX_COSTLY:
            self._refuse(
                costly[MAX_COSTLY].place,
                f"a formula may have {MAX_COSTLY} roots, logarithms and powers other than 2 and 3",
            )
        return [*tokens, _Token("end", "", len(self.text))]

    def _refuse(self, place: int, reason: str) -> NoReturn:
        before = self.text[:place].strip()[-12:]
        where = f"At character {place + 1}" + (f", after “{before}”" if before else "")
        raise InputError(f"{where}: {reason}.")

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def _take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def _refuse_next(self, expected: str) -> NoReturn:
        token = self.next
        if token.text == ",":
            self._refuse(token.place, "a comma belongs only in min and max. Write 0.5 with a point")
        found = "the formula ends" if token.kind == "end" else f"“{token.text}” stands"
        self._refuse(token.place, f"{found} where {expected} should be")

    def _enter(self, token: _Token) -> None:
        self.open.append(token.text)
        if len(self.open) > MAX_DEPTH:
            self._refuse(token.place, f"a formula may be nested {MAX_DEPTH} deep")

    def whole(self) -> Node:
        tree = self._sum()
        if self.next.kind != "end":
            self._refuse_next("one of + - * / ^ or the end")
        return tree

    def _sum(self) -> Node:
        tree = self._product()
        while self.next.text in ("+", "-"):
            tree = Node(self._take().text, (tree, self._product()))
        return tree

    def _product(self) -> Node:
        first = self.position
        tree = self._signed()
        while self.next.text in ("*", "/"):
            before = self.tokens[self.position - 1]
            after_number = before.kind == "number" and self.position == first + 1
            operator = self._take()
            number_follows = self.next.kind == "number"
            operand = self._signed()
            if operator.text == "/" and after_number and number_follows and operand.symbol == "*":
                self._refuse(operator.place, "this is ambiguous. Write (1/2)(…) or 1/(2…)")
            tree = Node(operator.text, (tree, operand))
        return tree

    def _signed(self) -> Node:
        if self.next.text in ("+", "-"):
            negative = self._take().text == "-"
            return Node("neg", (self._side_by_side(),)) if negative else self._side_by_side()
        return self._side_by_side()

    def _side_by_side(self) -> Node:
        tree = self._power()
        while self.next.kind in ("name", "number") or self._opens(self.next):
            if self.next.kind == "number":
                self._refuse(self.next.place, "put * or ^ before this number")
            tree = Node("*", (tree, self._power()))
        return tree

    def _opens(self, token: _Token) -> bool:
        return token.text in _CLOSERS and not (token.text == "|" and self.open[-1:] == ["|"])

    def _power(self) -> Node:
        base = self._atom()
        if self.next.text != "^":
            return base
        self._enter(self._take())
        negative = self.next.text == "-"
        if negative:
            self._take()
        exponent = self._power()
        self.open.pop()
        return Node("^", (base, Node("neg", (exponent,)) if negative else exponent))

    def _atom(self) -> Node:
        token = self.next
        if token.kind == "number":
            if len(token.text) > MAX_DIGITS:
                self._refuse(token.place, f"a number may have {MAX_DIGITS} digits")
            return Node(self._take().text)
        if token.text in _FUNCTIONS:
            return self._call()
        if token.kind == "name":
            return Node(self._take().text)
        if token.text in _CLOSERS:
            (inside,) = self._bracketed(several=False)
            return Node("abs", (inside,)) if token.text == "|" else inside
        return self._refuse_next("a letter, a number or a bracket")

    def _call(self) -> Node:
        name = self._take()
        if self.next.text not in ("(", "[", "{"):
            self._refuse_next(f"the bracket of {name.text}(…)")
        several = name.text in ("min", "max")
        operands = self._bracketed(several)
        if several and len(operands) < 2:
            self._refuse(name.place, f"{name.text} needs two or more values, separated by commas")
        return Node("log" if name.text == "ln" else name.text, operands)

    def _bracketed(self, several: bool) -> tuple[Node, ...]:
        opener = self._take()
        self._enter(opener)
        operands = [self._sum()]
        while several and self.next.text in (",", ";"):
            self._take()
            operands.append(self._sum())
        if self.next.text != _CLOSERS[opener.text]:
            self._refuse_next(
                f"the “{_CLOSERS[opener.text]}” that closes character {opener.place + 1}"
            )
        self._take()
        self.open.pop()
        return tuple(operands)
