"""The name of an item, which must be the same in a file of transactions and in a list of rules."""

import unicodedata


def item_name(text: str) -> str:
    """The text with composed accents, and with one plain space for each run of white space."""
    return unicodedata.normalize("NFC", " ".join(text.split()))
