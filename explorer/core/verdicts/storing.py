"""`python -m explorer.core.verdicts.storing` derives the catalogue's verdicts and stores them."""

import json
from collections import Counter
from typing import Any

from explorer.core.formulas.catalogue import MEASURES
from explorer.core.measures.normalization import FORMS, RAW, MeasureForm
from explorer.core.properties.definitions import PROPERTIES
from explorer.core.tables.table import cells_of
from explorer.core.verdicts.deciding import STORE, derive_verdict

TIME_LIMIT = 30.0


def stored_measure_forms() -> list[MeasureForm]:
    return [
        MeasureForm(measure, form)
        for measure in MEASURES.values()
        for form in (FORMS if measure.normalizable else [RAW])
    ]


def main() -> None:
    reasons: dict[str, int] = {}
    store: dict[str, Any] = {}
    for measure_form in stored_measure_forms():
        verdicts = {key: derive_verdict(key, measure_form, TIME_LIMIT) for key in PROPERTIES}
        store[f"{measure_form.measure.key} {measure_form.form}"] = {
            key: (
                verdict.status,
                [cells_of(table) for table in verdict.counterexample]
                or reasons.setdefault(verdict.reason, len(reasons)),
            )
            for key, verdict in verdicts.items()
        }
        counts = Counter(verdict.status for verdict in verdicts.values())
        print(measure_form.name, dict(counts), flush=True)
    store["reasons"] = list(reasons)
    lines = (
        json.dumps({name: record}, ensure_ascii=False, separators=(",", ":"))[1:-1]
        for name, record in store.items()
    )
    STORE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
