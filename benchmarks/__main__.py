"""python -m benchmarks [NAME ...] runs some or all of the benchmarks."""

import pkgutil
import sys
from importlib import import_module

import benchmarks

BENCHMARKS = {
    benchmark.__name__: benchmark
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if module.name not in ("__main__", "baseline")
    for benchmark in getattr(import_module(f"benchmarks.{module.name}"), "BENCHMARKS", ())
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}", flush=True)
        BENCHMARKS[name]()
