import statistics
import subprocess
import sys
import time

import numpy as np
import pandas as pd

from tests.helpers import free_port, running


def report(text, met=None):
    print(
        f"  {text}"
        + {None: "", True: " [met]", False: " [MISSED]"}[met if met is None else bool(met)],
        flush=True,
    )


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_seconds(action, repeats=5):
    return statistics.median(seconds(action) for _ in range(repeats))


def running_baseline(page="curve"):
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.baseline", page, str(port)]
    return running(command, port, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def write_orders(path, lines, items=4000):
    """Baskets of about 20 lines, with item popularity falling off as in retail data."""
    random = np.random.default_rng(0)
    popularity = 1 / (np.arange(items) + 30)
    chosen = random.choice(items, lines, p=popularity / popularity.sum())
    orders = np.sort(random.integers(0, lines // 20, lines))
    names = np.array([f"item {i}" for i in range(items)])
    pd.DataFrame({"order": orders, "item": names[chosen]}).to_csv(path, index=False)
    return path
