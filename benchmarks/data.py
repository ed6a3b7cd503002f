"""The library on large inputs. Memory is measured in a fresh process, and needs Unix."""

import resource
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from scipy import sparse

from benchmarks.classroom import upload_and_open
from benchmarks.common import median_seconds, report, write_orders
from explorer.data import read_transactions
from tests.helpers import running_app

MEMORY_CAP = 4 * 2**30


@contextmanager
def orders(lines):
    with tempfile.TemporaryDirectory() as folder:
        yield write_orders(Path(folder) / "orders.csv", lines)


def incidence(path):
    lines = pd.read_csv(path)
    at = pd.factorize(lines.order)[0], pd.factorize(lines.item)[0]
    return sparse.csr_array((np.ones(len(lines), bool), at))


def bare(path):
    matrix = incidence(path).astype(np.int32)
    return (matrix.T @ matrix).nnz


def ours(path):
    return len(read_transactions(path).pair_rules())


def measured(job, path, repeats):
    psutil.Process().rlimit(resource.RLIMIT_AS, (MEMORY_CAP,) * 2)
    try:
        took = median_seconds(lambda: job(path), repeats)
    except MemoryError as error:
        return str(error) or "out of memory"
    status = Path("/proc/self/status").read_text()
    return took, int(status.split("VmHWM:")[1].split()[0]) / 1e6


def alone(job, path, repeats=5):
    """Seconds and peak GB, or what was said on running out of memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measured, job, path, repeats).result()


def pairs():
    with orders(500_000) as path:
        (baseline, _), (took, peak), rules = alone(bare, path), alone(ours, path), ours(path)
    ratio = took / baseline
    report(
        f"500,000 lines to {rules:,} rules: {took:.2f} s, baseline {baseline:.2f} s, {ratio:.1f}×",
        ratio <= 4,
    )
    report(f"peak memory {peak:.2f} GB", peak < 1)
    for lines in 50_000, 5_000_000:
        with orders(lines) as path:
            other, peak = alone(ours, path, 3)
        report(f"{lines:,} lines: {other:.2f} s, {other / took:.2f}× as long, {peak:.2f} GB")


def by_mlxtend(path, miner):
    from mlxtend import frequent_patterns

    onehot = pd.DataFrame(incidence(path).toarray())
    getattr(frequent_patterns, miner)(onehot, min_support=0.001, max_len=2)


def by_apriori(path):
    by_mlxtend(path, "apriori")


def by_fpgrowth(path):
    by_mlxtend(path, "fpgrowth")


def mlxtend():
    with orders(500_000) as path:
        for job in by_apriori, by_fpgrowth:
            result = alone(job, path, 1)
            text = result if isinstance(result, str) else "{:.1f} s, {:.2f} GB".format(*result)
            report(f"{job.__name__[3:]}, pairs at support 0.001, capped at 4 GiB: {text}")


def threshold():
    with orders(500_000) as path, running_app(stdout=subprocess.DEVNULL) as server:
        show, counts = upload_and_open(server, path), count(1)
        took = median_seconds(lambda: show(f"min_support={next(counts)}"), 15)
        baseline = median_seconds(lambda: bare(path), 3)
    text = (
        f"moving a threshold: {took * 1000:.0f} ms, {took / baseline:.2f}× a bare read and product"
    )
    report(text, took <= baseline)


def findings_within(column, path):
    data = read_transactions(path, "long", columns=["order", "item"], within=column)
    limits = {"min_support": 10, "max_length": 2}
    return data.findings(**limits), data.sieve(**limits), data.shuffled().findings(**limits)


def groups():
    """Reading, the findings, the whole sieve as the page shows it, and the shuffle."""
    with orders(500_000) as path:
        lines = pd.read_csv(path)
        customers = np.random.default_rng(0).integers(4000, size=lines.order.max() + 1)
        lines["day"] = lines.order * 300 // len(customers)
        lines.assign(customer=customers[lines.order]).to_csv(path, index=False)
        plain, _ = alone(partial(findings_within, None), path, 3)
        report(f"500,000 lines to findings, without groups: {plain:.2f} s")
        for column, many in ("day", 300), ("customer", 4000):
            took, peak = alone(partial(findings_within, column), path, 3)
            text = f"within {many:,} {column}s: {took:.2f} s, {took / plain:.1f}×, {peak:.2f} GB"
            report(text, took <= 3 * plain and peak < 1)


BENCHMARKS = pairs, mlxtend, threshold, groups
