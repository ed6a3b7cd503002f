"""The public class for a data set of baskets, and all that the library counts in it."""

import numpy as np
import pandas as pd

from explorer.core import progress
from explorer.core.curve.thresholds import Thresholds
from explorer.core.errors import require_number
from explorer.data.mining.basket_matrix import BasketMatrix
from explorer.data.mining.forecast import Forecast, forecast_rules
from explorer.data.mining.listing import CodedRules, list_rules
from explorer.data.mining.pairs import pair_counts
from explorer.data.mining.shuffling import shuffled_matrix
from explorer.data.mining.sieve import sift


class Transactions(BasketMatrix):
    """Baskets of items, as ``read_transactions`` returns them.

    Attributes
    ----------
    n : int
        The number of baskets.
    items : list of str
        The names of the items.
    """

    def __repr__(self) -> str:
        return f"<Transactions: {self.n:,} baskets of {len(self.items):,} items>"

    def pair_rules(self) -> pd.DataFrame:
        """A row for each ordered pair of items that occur together."""
        first, second, both = pair_counts(self)
        sides = np.arange(len(self.items), dtype=np.int32)[:, None]
        return CodedRules(self.n, self.items, sides, self.counts, first, second, both).frame()

    def forecast(
        self,
        *,
        min_support: float,
        min_confidence: float = 0.0,
        min_lift: float = 0.0,
        max_length: int | None = None,
        all_splits: bool = False,
    ) -> Forecast:
        """How many rules meet the thresholds, without listing them.

        The count is exact where that is cheap. Otherwise it is estimated from a sample of the
        itemsets, which is the same for the same arguments.

        Parameters
        ----------
        min_support : float or int
            A share of the baskets, or a count of them. ``1`` is one basket and ``1.0`` is all.
        min_confidence, min_lift : float
            Like the support, these are inclusive.
        max_length : int, optional
            The most items in a rule, both sides together. The default is no limit.
        all_splits : bool
            Count conclusions of several items too, as mlxtend and Weka list them. By default a
            conclusion is one item, as in arules and Spark.

        Returns
        -------
        Forecast
            With ``rules``, the 95% range ``low`` to ``high``, ``exact`` and ``itemsets``.

        References
        ----------
        Duffield, Lund and Thorup (2005), "Sampling to estimate arbitrary subset sums",
        arXiv:cs/0509026.

        Examples
        --------
        >>> from explorer.data import read_transactions
        >>> data = read_transactions([["tea", "milk", "cake"]] * 30 + [["tea"], ["milk"]] * 20)
        >>> print(data.forecast(min_support=0.2, min_confidence=0.8))
        5 rules
        """
        thresholds = Thresholds.of(self.n, min_support, min_confidence, min_lift, max_length)
        return forecast_rules(self, thresholds, all_splits)

    def rules(
        self,
        *,
        min_support: float,
        min_confidence: float = 0.0,
        min_lift: float = 0.0,
        max_length: int | None = None,
    ) -> pd.DataFrame:
        """Every rule that meets the thresholds, with one item as its conclusion.

        Parameters
        ----------
        min_support, min_confidence, min_lift, max_length
            As in ``forecast``.

        Returns
        -------
        DataFrame
            With the columns of ``pair_rules``. A premise's items are joined by " & ".

        Raises
        ------
        InputError
            If the forecast is above a million rules, or listing would take over about a minute.
            Its message gives the forecast, and so does its attribute ``forecast``.

        Examples
        --------
        >>> from explorer.data import read_transactions
        >>> data = read_transactions([["tea", "milk", "cake"]] * 30 + [["tea"], ["milk"]] * 20)
        >>> data.rules(min_support=20, min_confidence=0.8, min_lift=2)[["antecedent", "consequent"]]
           antecedent consequent
        0  milk & tea       cake
        """
        thresholds = Thresholds.of(self.n, min_support, min_confidence, min_lift, max_length)
        return list_rules(self, thresholds).frame()

    def sieve(
        self,
        *,
        min_support: float,
        min_confidence: float = 0.0,
        min_lift: float = 0.0,
        max_length: int | None = None,
        alpha: float = 0.05,
    ) -> pd.DataFrame:
        """``rules``, with the outcome of four checks. The shortlist is the rules that pass all.

        Parameters
        ----------
        min_support, min_confidence, min_lift, max_length
            As in ``forecast``.
        alpha : float
            The level of the tests. Each length gets an equal share of it, which is divided among
            all possible rules of that length.

        Returns
        -------
        DataFrame
            The columns of ``rules`` and four booleans, none of which depends on another:

            ``improves``
                Its confidence exceeds that of every rule with part of its premise, or none.
            ``significant``
                By Fisher's one-sided test.
            ``productive``
                Each item of the premise passes that test among the baskets that hold the others.
            ``beyond_size``
                By Mantel and Haenszel's test, among baskets with as many other items. Always true
                where the baskets are all about one size, as in a table of attributes.

        References
        ----------
        Bayardo, Agrawal and Gunopulos (1999) for improvement; Webb (2007) for productive rules;
        Webb (2008) for the layered levels.

        Examples
        --------
        >>> from explorer.data import read_transactions
        >>> data = read_transactions([["tea", "milk", "cake"]] * 30 + [["tea"], ["milk"]] * 20)
        >>> rules = data.sieve(min_support=20, min_confidence=0.8)
        >>> rules.antecedent[rules.improves].tolist()
        ['cake', 'cake', 'milk & tea']
        """
        thresholds = Thresholds.of(self.n, min_support, min_confidence, min_lift, max_length)
        alpha = require_number("alpha", alpha, "above 0 and below 1", lambda x: 0 < x < 1)
        with progress.stage(0, 0.3):
            rules = list_rules(self, thresholds)
        with progress.stage(0.3, 1):
            sieve = sift(self, rules, alpha, thresholds.max_length)
        return rules.frame().assign(**sieve.passes)

    def shuffled(self, seed: int = 0) -> "Transactions":
        """The same basket sizes and item counts, with the items dealt out at random.

        Rules that are found there too owe nothing to what the items are. In a table of attributes,
        each column is shuffled by itself.

        Parameters
        ----------
        seed : int
            The same seed gives the same baskets.

        References
        ----------
        Strona et al. (2014), for the curveball trades.

        Examples
        --------
        >>> from explorer.data import read_transactions
        >>> data = read_transactions([["gin", "tonic"], ["tea", "milk"]] * 50)
        >>> limits = dict(min_support=10, min_confidence=0.8)
        >>> len(data.rules(**limits)), len(data.shuffled().rules(**limits))
        (4, 0)
        """
        require_number("seed", seed, "a whole number, 0 or more", lambda x: x >= 0 and x % 1 == 0)
        matrix = shuffled_matrix(self, int(seed))
        return Transactions(matrix, np.ones(self.n, np.int64), self.items, self.item_columns)
