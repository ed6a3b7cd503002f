"""Text as LaTeX, and how wide LaTeX will set it."""

import re
import unicodedata
from functools import lru_cache

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from explorer.charts.mathtext import (
    MATH_SIGNS,
    ON_THE_LINE,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    Math,
    literal,
    plain,
)

_SIGNS = MATH_SIGNS | {
    "✓": r"\surd",
    "✗": r"\times",
    "√": r"\surd",
    "½": r"\frac12",
    "∣": "|",
    "$": r"\$",
}
# Beyond Latin and Greek letters, pylatexenc's commands need packages that a paper may not load.
_COMMANDS = str.maketrans(
    {
        chr(code): f"{{{command}}}" if command[-1].isalpha() else command
        for code, command in get_builtin_uni2latex_dict().items()
        if code < 0x180 or 0x391 <= code <= 0x3C9 or chr(code) in "–—‘’“”†‡•…€™"
        if chr(code) not in SUPERSCRIPTS
    }
    | {sign: f"${command.strip()}$" for sign, command in _SIGNS.items()}
    | {"|": r"\textbar{}", "[": "{[}", "*": "{*}", "ŉ": "'n"}
)
# Widths in ems of Computer Modern at 8 pt, rounded up. Times and Libertine are narrower.
_EMS = {
    letter: width
    for letters, width in (
        (".,:;'’!|il[]", 0.3),
        ("fj ", 0.355),
        ("()rstI-", 0.42),
        ("cez" + SUPERSCRIPTS[:-1] + SUBSCRIPTS, 0.475),
        ("0123456789ago/*$?J–", 0.535),
        ("bdhknpquvxyS", 0.595),
        ("BEFLPZχαβκφ¬", 0.755),
        ("ACDGHKNOQRTUVXYw&+−×=<>≤≥≈≠±⁻", 0.835),
        ("m%#", 0.89),
    )
    for letter in letters
}
_WIDEST = 1.1
_MATH_SPACES = dict.fromkeys("=<>≤≥≈≠⇒⇔→", 0.6) | dict.fromkeys("+×·", 0.48) | {",": 0.18}
_CAPTION_EMS = 16  # the longest word that a caption leaves whole


def _prose(text: str) -> str:
    text = unicodedata.normalize("NFC", re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text))
    text = text.translate(_COMMANDS)
    for digits, command in (SUPERSCRIPTS, "textsuperscript"), (SUBSCRIPTS, "textsubscript"):
        text = re.sub(f"[{digits}]+", rf"\\{command}{{\g<0>}}", text)
    text = re.sub(r"([-!?`',])(?=[-`',])", r"\1{}", text.translate(ON_THE_LINE))  # no ligatures
    return re.sub(r"(?<=\d){\\textendash}(?=\d)", "--", text)


def words(text: str) -> list[str]:
    """The pieces between which a line may break."""
    return text.words if isinstance(text, Math) else text.split()


@lru_cache(maxsize=2**14, typed=True)
def ems(text: str) -> float:
    """An upper estimate of the text's width on one line, in ems."""
    width = sum(_EMS.get(unicodedata.normalize("NFD", x)[0], _WIDEST) for x in plain(text))
    if isinstance(text, Math):
        mathematics = "".join(text.split("$")[1::2])
        width += sum(_MATH_SPACES.get(x, 0.1 if x.isalpha() else 0) for x in mathematics)
        width += 0.48 * len(re.findall(r"[\w)] ?−", mathematics))
        width += 0.25 * sum(map(mathematics.count, "fj"))
    return width


def _fragments(word: str, room: float) -> list[str]:
    """A word in pieces that fit, cut after its punctuation where it has any."""
    if ems(word) <= room:
        return [word]
    fragments = [""]
    for letter in plain(word):
        last = fragments[-1]
        may_end = last and not last[-1].isalnum() and ems(last) > room / 3
        if may_end or (last and ems(last + letter) > room):
            fragments.append("")
        fragments[-1] += letter
    return fragments


def lines(text: str, room: float) -> list[str]:
    """The text as LaTeX, in lines of at most ``room`` ems."""
    result: list[str] = []
    used = 0.0
    for word in words(text):
        space = " "
        for fragment in _fragments(word, room):
            used += ems(space) + ems(fragment)
            if result and used <= room + 1e-9:
                result[-1] += space + latex(fragment)
            else:
                result.append(latex(fragment))
                used = ems(fragment)
            space = ""
    return result or [""]


def latex(text: str) -> str:
    """The app's own mathematics is typeset. Anything else prints as it was typed."""
    return text.typeset(_prose, equations=True) if isinstance(text, Math) else _prose(text)


def paragraph(text: str, room: float) -> str:
    """LaTeX that can be broken into lines of ``room`` ems."""
    return " ".join(
        r"\allowbreak{}".join(map(latex, _fragments(word, room))) for word in words(text)
    )


def caption_text(text: str) -> str:
    """A paragraph in which long mathematics, such as a table's counts, breaks at its commas."""

    def breakable(word: str) -> str:
        is_long = ems(word) > _CAPTION_EMS
        if is_long and isinstance(word, Math) and word.count("$") == 2:
            return word.replace(", ", ",$ $")
        return literal(word)

    return paragraph(Math(" ".join(map(breakable, words(text)))), _CAPTION_EMS)


def foreign_letters(code: str) -> str:
    """The characters of some LaTeX that pdflatex has no font for."""
    return "".join(dict.fromkeys(letter for letter in code if not letter.isascii()))
