from hypothesis import strategies as st

from explorer import Table


def tables(largest=300, smallest=0):
    """Tables of whole counts with no empty row or column."""
    cell = st.integers(smallest, largest)
    return st.builds(Table, a=cell, b=cell, c=cell, d=cell).filter(
        lambda t: (t.a + t.b) * (t.a + t.c) * (t.b + t.d) * (t.c + t.d)
    )
