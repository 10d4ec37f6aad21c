"""Each function takes the description of one format version, as plain JSON values, to the next."""

from collections.abc import Callable
from typing import Any

from .schema import require

Json = dict[str, Any]

_MOST_DEGREE_IN_2 = 12
_SAMPLES_IN_1 = {
    "Five points": "five-points",
    "Anscombe I: a fair line": "quartet-1",
    "Anscombe II: a bend": "quartet-2",
    "Anscombe III: an outlier": "quartet-3",
    "Anscombe IV: one point decides": "quartet-4",
    "A high-leverage point": "leverage",
    "A curve": "curve",
    "A fan of growing variance": "fan",
    "A calibration": "calibration",
    "Two predictors": "two-predictors",
    "Palmer penguins": "palmer-penguins",
}


def _from_1(old: Json) -> Json:
    """Format 1 had tables in place, English titles for keys, and notes as sentences."""
    document, view, tables = old["document"], old["view"], list[Json]()
    source, hold_out, pinned = document["source"], document["hold_out"], document["pinned"]
    columns = document["table"]["columns"]

    def table(stored: Json) -> int:
        described = [
            column | {"notation": notation(column["name"]), "value_labels": []}
            for column in stored["columns"]
        ]
        if (migrated := stored | {"retired_ids": 0, "columns": described}) not in tables:
            tables.append(migrated)
        return tables.index(migrated)

    def notation(name: str) -> str:
        held_times = f"“{name}” holds times (hours first), which count as seconds." in source["notes"]
        return "duration" if held_times else "plain"

    def note(sentence: str) -> Json:
        column = next((c["id"] for c in columns if sentence.startswith(f"“{c['name']}”")), None)
        return {"key": "text", "fields": {"text": sentence}, "column": column}

    def side_table(side: Json | None) -> Json | None:
        return side and {"name": side["name"], "table": table(side["table"]), "notes": []}

    if source["example"]:
        origin, key = "sample", _SAMPLES_IN_1[source["name"]]
    else:
        origin = {"Untitled": "typed", "Pasted table": "pasted"}.get(source["name"], "file")
        key = source["name"] if origin == "file" else ""
    return {
        "format": old["format"],
        "version": 2,
        "data": table(document["table"]),
        "model": _model_from_1(document["spec"]),
        "source": {
            "origin": origin,
            "key": key,
            "options": {
                name: value for name, value in source["options"].items() if name != "keep_blank_rows"
            },
            "notes": [note(sentence) for sentence in source["notes"]],
            "guessed": source["guessed"],
        },
        "scoring": {
            "held_out_share": hold_out["share"],
            "held_out_last": hold_out["last"],
            "seed": hold_out["seed"],
            "folds": document["folds"],
            "test": side_table(document["test"]),
        },
        "new_rows": side_table(document["new_rows"]),
        "unknowns": document["unknowns"],
        "pinned": pinned and {"table": table(pinned["table"]), "model": _model_from_1(pinned["spec"])},
        "view": view | {"tab": view["tab"].lower().replace("3-d", "plane"), "panel": view["panel"].lower()},
        "tables": tables,
    }


def _model_from_1(spec: Json) -> Json:
    def row_filter(old: Json) -> Json:
        kind, fields = ("range", ("low", "high")) if old["levels"] is None else ("levels", ("levels",))
        return {"type": kind, "whole_days": False} | {name: old[name] for name in ("column", *fields)}

    errors = {"type": "robust", "kind": spec["robust"]} if spec["robust"] else {"type": "classical"}
    kept = {name: value for name, value in spec.items() if name != "robust"}
    return kept | {"filters": [row_filter(old) for old in spec["filters"]], "errors": errors}


def _from_2(old: Json) -> Json:
    """Format 2 had least squares alone, no formulas, slopes per day, and one degree for every predictor."""

    def model(given: Json, table: int) -> Json:
        columns = old["tables"][table]["columns"]
        categories = {c["id"] for c in columns if c["kind"] == "text" or c["value_labels"]}
        categories |= {category["column"] for category in given["categories"]}
        require(1 <= given["degree"] <= _MOST_DEGREE_IN_2)
        terms = []
        for term in given["terms"]:
            is_numeric = len(term) == 1 and term[0]["column"] not in categories
            terms += [term * power for power in range(1, given["degree"] + 1)] if is_numeric else [term]
        kept = {name: value for name, value in given.items() if name != "degree"}
        distinct = [term for i, term in enumerate(terms) if term not in terms[:i]]
        return kept | {
            "terms": distinct,
            "method": {"key": "least-squares", "settings": {}},
            "per": "day",
            "sds": [],
            "scales_errors": False,
            "curve": None,
            "by": None,
            "selection": None,
            "seed": old["scoring"]["seed"],
            "folds": old["scoring"]["folds"],
        }

    pinned = old["pinned"]
    plain: Json = {"formula": None, "missing_codes": [], "renamed_levels": [], "name_in_file": ""}
    plain |= {"zone": 0, "decimals": None}
    return old | {
        "version": 3,
        "limit_sd": "intercept" if old["model"]["weights"] else "residual",
        "derived": [],
        "kept": [],
        "scoring": {name: value for name, value in old["scoring"].items() if name not in ("seed", "folds")},
        "view": old["view"] | {"means": False, "fan": False, "linearised": False, "axes": [], "figure": None},
        "tables": [table | {"columns": [c | plain for c in table["columns"]]} for table in old["tables"]],
        "source": old["source"] | {"date_order": None, "stacked": []},
        "model": model(old["model"], old["data"]),
        "pinned": pinned and pinned | {"model": model(pinned["model"], pinned["table"])},
    }


MIGRATIONS: dict[int, Callable[[Json], Json]] = {1: _from_1, 2: _from_2}
