"""The baskets of a file, real or shuffled, for the jobs of both tabs that read transactions."""

from explorer.data.transactions.data_set import Transactions
from explorer.data.transactions.reading import Choices
from explorer.tabs.files.reading import FileReading, read_call, transactions_of
from explorer.tabs.work import DataFile


def shuffled_baskets(file: DataFile, choices: Choices) -> Transactions:
    """The one shuffle of a file. It is stored, and every job and tab shares it."""
    return file.derived(_shuffle, choices)


def _shuffle(file: DataFile, choices: Choices) -> Transactions:
    return transactions_of(file, choices).shuffled(seed=0)


def reading_code(file: DataFile, reading: FileReading, is_example: bool) -> str:
    """Python that reads the file into ``data`` as the page read it, with its imports."""
    imports, call = "from explorer.data import read_transactions\n", read_call(file.name, reading)
    if is_example:
        imports = f"from importlib.resources import files\n{imports}"
        call = call.replace(repr(file.name), f'files("explorer.data") / "examples/{file.name}"', 1)
    return f"{imports}\ndata = {call}\n"
