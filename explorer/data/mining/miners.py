"""How the usual miners differ in what they return for the same thresholds."""

from dataclasses import dataclass, replace

from explorer.core.curve.thresholds import Thresholds


@dataclass(frozen=True)
class Miner:
    name: str
    all_splits: bool  # it lists conclusions of several items too
    limits_length: bool
    filters_afterwards: bool  # its snippet can drop the rules of too little lift or too many items
    swamped_by: int  # rules or itemsets; a rule of thumb for a laptop's memory
    fixes_conclusion: bool = False  # it can be told to make rules for one conclusion only

    def mined(self, thresholds: Thresholds) -> Thresholds:
        """The thresholds that the miner itself applies. No miner prunes by lift."""
        length = thresholds.max_length if self.limits_length else None
        return replace(thresholds, min_lift=0.0, max_length=length)

    def returned(self, thresholds: Thresholds) -> Thresholds:
        return thresholds if self.filters_afterwards else self.mined(thresholds)


MINERS = {
    miner.name.lower(): miner
    for miner in (
        Miner("mlxtend", True, limits_length=True, filters_afterwards=True, swamped_by=500_000),
        Miner(
            "arules",
            False,
            limits_length=True,
            filters_afterwards=True,
            swamped_by=10**7,
            fixes_conclusion=True,
        ),
        Miner("Weka", True, limits_length=False, filters_afterwards=False, swamped_by=500_000),
        Miner("Spark", False, limits_length=False, filters_afterwards=True, swamped_by=10**7),
    )
}
