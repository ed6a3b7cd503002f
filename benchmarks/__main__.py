"""python -m benchmarks [NAME ...] runs some or all of the benchmarks."""

import sys

from benchmarks import browser, classroom, data

BENCHMARKS = {
    function.__name__: function
    for function in (
        browser.slider,
        browser.download,
        classroom.startup,
        classroom.students,
        classroom.cold_loads,
        classroom.heavy_jobs,
        data.pairs,
        data.mlxtend,
        data.statistics,
        data.threshold,
        browser.space,
        data.properties,
    )
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"Unknown: {', '.join(unknown)}. Choose from {', '.join(BENCHMARKS)}.")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n{name}", flush=True)
    BENCHMARKS[name]()
