"""Every built-in measure. To add one, add a record here; the whole app picks it up.

Formulas use k = ad − bc where they can, because k is computed from integers and so keeps its sign.
"""

from explorer.core.errors import require_choice
from explorer.core.measures import Case, Measure, cases

TYPED = "formula"  # the key of a typed measure

_C = "k/n^2"
_R = "k/((a+b)(a+c))"
_G = "k/((a+c)(c+d))"
_A_UP = "k/((a+b)(b+d))"
_A_DOWN = "k/((b+d)(c+d))"
_MARGINS = "(a+b)(a+c)(b+d)(c+d)"
_GRECO_2012 = "Greco, Słowiński and Szczęch 2012"
_TAN = "Tan, Kumar and Srivastava 2002"
_ARULES = "arules, interestMeasure()"
_MLXTEND = "mlxtend, association_rules()"

RIVALS = (
    Measure("D", "D", "Carnap 1950", cases("k/(n(a+c))"), r"P(B|A) - P(B)"),
    Measure("S", "S", "Christensen 1999", cases("k/((a+c)(b+d))"), r"P(B|A) - P(B|\neg A)"),
    Measure("M", "M", "Mortimer 1988", cases("k/(n(a+b))"), r"P(A|B) - P(A)"),
    Measure("N", "N", "Nozick 1981", cases("k/((a+b)(c+d))"), r"P(A|B) - P(A|\neg B)"),
    Measure("C", "C", "Carnap 1950", cases(_C), r"P(A \cap B) - P(A) P(B)"),
    Measure("R", "R", "Finch 1960", cases(_R), r"\frac{P(B|A)}{P(B)} - 1"),
    Measure("G", "G", "Rips 2001", cases(_G), r"1 - \frac{P(\neg B|A)}{P(\neg B)}"),
)
Z = Measure("Z", "Z", "Crupi, Tentori and Gonzalez 2007", cases(_G, _R))
LATER = (
    Measure("F", "F", "Kemeny and Oppenheim 1952", cases("k/(ad+bc+2ac)")),
    Measure("A", "A", _GRECO_2012, cases(_A_UP, _A_DOWN)),
    Measure(
        "c1",
        "c₁",
        _GRECO_2012,
        (
            Case(f"(1+{_A_UP})/2", zero_cell="c"),
            Case(f"(-1+{_A_DOWN})/2", disconfirming=True, zero_cell="a"),
            *cases(f"(1/2)({_G})", f"(1/2)({_R})"),
        ),
    ),
    Measure(
        "c2",
        "c₂",
        _GRECO_2012,
        (
            Case(f"(1+{_G})/2", zero_cell="b"),
            Case(f"(-1+{_R})/2", disconfirming=True, zero_cell="d"),
            *cases(f"(1/2)({_A_UP})", f"(1/2)({_A_DOWN})"),
        ),
    ),
    Measure("c3", "c₃", _GRECO_2012, cases(f"({_A_UP})({_G})", f"-({_A_DOWN})({_R})")),
    Measure("c4", "c₄", _GRECO_2012, cases(f"min({_A_UP}, {_G})", f"max({_A_DOWN}, {_R})")),
)
RULE_MEASURES = (
    Measure("support", "support", "Agrawal, Imieliński and Swami 1993", cases("a/n")),
    Measure("confidence", "confidence", "Agrawal, Imieliński and Swami 1993", cases("a/(a+c)")),
    Measure("coverage", "coverage", _ARULES, cases("(a+c)/n")),
    Measure("lift", "lift", "Brin, Motwani and Silverstein 1997", cases("an/((a+b)(a+c))")),
    Measure("leverage", "leverage", _MLXTEND, cases(_C)),
    Measure("conviction", "conviction", _MLXTEND, cases("(a+c)(c+d)/(cn)")),
    Measure("certainty", "certainty factor", _MLXTEND, cases(_G)),
    Measure("odds_ratio", "odds ratio", _TAN, cases("ad/(bc)")),
    Measure("relative_risk", "relative risk", _ARULES, cases("a(b+d)/(b(a+c))")),
    Measure("yule_q", "Yule's Q", _TAN, cases("k/(ad+bc)")),
    Measure("yule_y", "Yule's Y", _TAN, cases("(sqrt(ad)-sqrt(bc))/(sqrt(ad)+sqrt(bc))")),
    Measure("phi", "φ", "Alvarez 2003, Eq. 22", cases(f"k/sqrt({_MARGINS})")),
    Measure("chi2", "χ²", "Alvarez 2003, Eq. 28", cases(f"nk^2/({_MARGINS})")),
    Measure("kappa", "Cohen's κ", _TAN, cases("2k/((a+c)(c+d)+(a+b)(b+d))")),
    Measure("gini", "Gini index", _TAN, cases("2k^2/(n^2(a+c)(b+d))")),
    Measure("jaccard", "Jaccard", _TAN, cases("a/(a+b+c)")),
    Measure("cosine", "cosine", _TAN, cases("a/sqrt((a+b)(a+c))")),
    Measure("kulczynski", "Kulczynski", _MLXTEND, cases("(a/(a+c)+a/(a+b))/2")),
    Measure("imbalance", "imbalance ratio", _ARULES, cases("abs(c-b)/(a+b+c)")),
    Measure("laplace", "Laplace", _TAN, cases("(a+1)/(a+c+2)")),
    Measure("zhang", "Zhang", _MLXTEND, cases("k/max(a(b+d), b(a+c))")),
)

CONFIRMATION_MEASURES = (*RIVALS, Z, *LATER)
MEASURES = {measure.key: measure for measure in (*CONFIRMATION_MEASURES, *RULE_MEASURES)}


def find_measure(key: str) -> Measure:
    return MEASURES[require_choice("measure", key, MEASURES)]


def typed_measure(formula: str, disconfirmation: str = "") -> Measure:
    return Measure(TYPED, "f", "your formula", cases(formula, disconfirmation))
