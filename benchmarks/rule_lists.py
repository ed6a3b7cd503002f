"""Reading a miner's rules: a long list, and a short one whose digits leave much open."""

import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import report

_PEAK = """
import resource, sys, time
from explorer.data import judge, read_rules
start = time.perf_counter()
rules = read_rules(sys.argv[1], n=int(sys.argv[2]))
for test in "auto", "fisher":
    judge(rules, test=test)
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(time.perf_counter() - start, peak)
"""


def _measures(size, n, supports):
    random = np.random.default_rng(0)
    a = np.rint(n * random.uniform(*supports, size))
    premise = np.rint(a * random.uniform(1, 8, size))
    conclusion = np.rint(n * random.uniform(0.02, 0.3, size))
    return {
        "antecedent support": premise / n,
        "consequent support": conclusion / n,
        "support": a / n,
        "confidence": a / premise,
        "lift": a * n / (premise * conclusion),
    }


def write_mlxtend_rules(path, size, n):
    """With mlxtend's first seven columns, and premises of which most occur several times."""
    random = np.random.default_rng(1)

    def sets(count, length):
        items = random.integers(0, 400, (count, length)).tolist()
        texts = [repr(frozenset(f"item {i}" for i in row)) for row in items]
        return np.array(texts, object)[random.integers(0, count, size)]

    sides = {"antecedents": sets(size // 5, 3), "consequents": sets(2000, 1)}
    pd.DataFrame(sides | _measures(size, n, (0.001, 0.01))).to_csv(path, index=False)


def write_distinct_premises(path, size, n):
    """As arules writes them, with only the columns that are needed."""
    items = np.random.default_rng(1).integers(0, 400, (size, 5)).tolist()
    rules = ["{{item {},item {},item {},item {}}} => {{item {}}}".format(*row) for row in items]
    measures = dict(list(_measures(size, n, (0.001, 0.01)).items())[2:])
    pd.DataFrame({"rules": rules} | measures).to_csv(path, index=False)


def million_rules():
    for name, write in ("mlxtend", write_mlxtend_rules), ("distinct", write_distinct_premises):
        _time_a_million(name, write)


def _time_a_million(name, write):
    from explorer.data import read_rules

    def cpu_seconds(action):
        return min(timeit.repeat(action, timer=time.process_time, number=1, repeat=2))

    with tempfile.TemporaryDirectory() as folder:
        path, n = Path(folder) / "rules.csv", 98_353
        write(path, 10, n)
        read_rules(path, n=n)  # imports are timed for neither
        write(path, 1_000_000, n)
        bare = cpu_seconds(lambda: pd.read_csv(path))
        ours = cpu_seconds(lambda: read_rules(path, n=n))
    report(
        f"{name}: 1,000,000 rules read and recovered: {ours:.1f} s, pandas alone {bare:.1f} s, "
        f"{ours / bare:.1f}×",
        ours <= 5 * bare,
    )


def rounded_rules():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rules.csv"
        for n in 10**4, 10**6, 10**9, 10**12:
            rules = pd.DataFrame(_measures(200, n, (0.0005, 0.002)))
            rules["confidence"] *= np.resize([1, 0.01], len(rules))
            rules["lift"] *= np.resize([1, 0.01], len(rules))
            rules.iloc[:, 2:].to_csv(path, index=False, float_format="%.2f")
            command = [sys.executable, "-W", "ignore", "-c", _PEAK, str(path), str(n)]
            seconds, peak = map(float, subprocess.check_output(command).split())
            report(
                f"200 rules at 2 decimals, n = {n:,}, read and judged: {seconds:.1f} s, "
                f"peak {peak / 2**20:.0f} MB",
                peak < 2**30,
            )


BENCHMARKS = [million_rules, rounded_rules]
