import pytest

from explorer.core.numerals import decimal_mark, is_number, read_number


@pytest.mark.parametrize("counting", [False, True])
@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [("1.200", ".", 1.2), ("1.200", ",", 1200), ("1,250", ",", 1.25), ("1,250", ".", 1250)],
)
def test_a_known_decimal_mark_settles_a_lone_mark(text, decimal, expected, counting):
    assert float(read_number(text, counting=counting, decimal=decimal)) == expected


@pytest.mark.parametrize(
    ("texts", "mark"),
    [
        (["1.200", "0.125"], "."),
        (["1.200", "1.200,5"], ","),
        (["1.200", "2.000.000"], ","),
        (["12,5 %", "tea"], ","),
        (["1 200", "1.200"], ""),
        (["0,5", "0.5"], ""),
    ],
)
def test_numbers_show_their_decimal_mark(texts, mark):
    assert decimal_mark(texts) == mark


def test_an_ambiguous_number_is_still_a_number():
    assert all(map(is_number, ["1,200", "1.200", "−2", "5%", "1/3"]))
    assert not any(map(is_number, ["", "tea", "1,2,3", "12.03.2020", "nan"]))
