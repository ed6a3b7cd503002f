"""Read rule lists and transactions, and judge rules. Only the names in ``__all__`` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.data.rule_functions import judge, read_rules, sieve_rules
    from explorer.data.transactions.baskets import read_transactions

__all__ = ["judge", "read_rules", "read_transactions", "sieve_rules"]

# Each loads pandas, which the app should not pay for until someone brings data.
_MODULES = {
    "judge": "rule_functions",
    "read_rules": "rule_functions",
    "read_transactions": "transactions.baskets",
    "sieve_rules": "rule_functions",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
