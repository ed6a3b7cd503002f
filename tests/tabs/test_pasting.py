import pytest

from explorer import InputError, Table
from explorer.tabs.compare.pasting import pasted_tables

BOTH = [Table(a=8123, b=424, c=83, d=1370), Table(a=61, b=4, c=2483, d=7452)]


@pytest.mark.parametrize(
    "text",
    [
        "E 1\t8123\t424\t83\t1370\r\nE 2\t61\t4\t2483\t7452\r\n",
        "E 1\t8,123\t424\t83\t1,370\n\t\t\t\t\nE 2\t61\t4\t2 483\t7452\n"
        "Total\t8184\t428\t2566\t8822",
        'Survey of 2024\n\nname,A,B,C,D\nE 1,"8,123",424,83,1370\nE 2,61,4,2483,7452',
        "rule;f11;f10;f01;f00;n\nE 1;8123;83;424;1370;10000\nE 2;61;2483;4;7452,0;10000",
        "f₁₁\tf₁₀\tf₀₁\tf₀₀\nE 1\t8123\t83\t424\t1370\nE 2\t61\t2483\t4\t7452",
        "rule,both,premise only,conclusion only,neither\nE 1,8123,83,424,1370\nE 2,61,2483,4,7452",
        "Both  Premise only  Conclusion only  Neither\nE 1 8123 83 424 1370\nE 2 61 2483 4 7452",
        "\tNeither (d)\tonly_consequent\tLHS-only\tBoth\nE 1\t1370\t424\t83\t8123\n"
        "E 2\t7452\t4\t2483\t61",
        ";E 1;E 2\nboth;8123;61\npremise only;83;2483\nconclusion only;424;4\nneither;1370;7452",
        "TP,FP,FN,TN,model\n8123,83,424,1370,E 1\n61,2483,4,7452,E 2",
        "| t | a | b | c | d |\n|--|--|--|--|--|\n| E 1 | 8123 | 424 | 83 | 1370 |\n"
        "| E 2 | 61 | 4 | 2483 | 7452 |",
        "\tE 1\tE 2\na\t8123\t61\nb\t424\t4\nc\t83\t2483\nd\t1370\t7452",
        "\tyes\tno\nE 1\t8123\t83\nnot\t424\t1370\n\n\tyes\tno\nE 2\t61\t2483\nnot\t4\t7452",
    ],
)
def test_named_tables_as_people_paste_them(text):
    assert [(own.name, own.table) for own in pasted_tables(text)] == [
        ("E 1", BOTH[0]),
        ("E 2", BOTH[1]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "8123 424 83 1370\n61  4  2483  7452",
        "(8123, 424, 83, 1370)\n(61, 4, 2483, 7452),",
        "A survey of our shops\n8123 424 83 1370\n61 4 2483 7452",
        "8,123 424 83 1,370\n61 4 2,483 7,452",
        "8123\t83\t8206\n424\t1370\t1794\n8547\t1453\t10000\n61\t2483\t2544\n4\t7452\t7456",
    ],
)
def test_tables_without_names(text):
    assert [own.table for own in pasted_tables(text)] == BOTH


def test_tables_may_be_named_by_letters():
    tables = pasted_tables("A,1,2,3,4\nB,2,2,3,4\nC,3,2,3,4\nD,4,2,3,4")
    assert [(own.name, own.table.a) for own in tables] == [("A", 1), ("B", 2), ("C", 3), ("D", 4)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tea and coffee", "no counts"),
        ("1\t8123\t424\t83\t1370", "Line 1 has 5 numbers"),
        ("x,1,2,3,4\ny,1,2,,4", "Line 2 has 3 numbers"),
        ("x,1,2,3,4\ny,1,2,three,4", "Line 2 has 3 numbers"),
        ("x\t1.200\t2\t3\t4", "could mean 1200"),
        ("x,1,-2,3,4", "In “x”, b must be a number from 0"),
        ("a,b,c,d\n1,2,3", "d must be a number"),
        ("both,tea only,jam only,neither\n1,2,3,4", "“tea only”, “jam only” do not say"),
        ("1,2,3,4\n" * 101, "Paste at most 100"),
        ("1\t2", "lacks its second line"),
    ],
)
def test_what_cannot_be_read_is_named(text, words):
    with pytest.raises(InputError, match=words):
        pasted_tables(text)
