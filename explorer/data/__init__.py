"""Read rule lists and transactions. Only the names in ``__all__`` are public."""

from explorer.data.rules import read_rules
from explorer.data.transactions import read_transactions

__all__ = ["read_rules", "read_transactions"]
