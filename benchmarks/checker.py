"""CPU time per answer, beside math-verify's on the same cases in the same run.

Install math-verify, then run `python -m benchmarks checker`.
"""

import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from generator.checker import check, check_answer

Case = dict[str, Any]
CASES = Path(__file__).parents[1] / "tests" / "fixtures" / "answers" / "cases.jsonl"
WARM_UP = {"kind": "expression", "expected": "exp(2*t)", "answer": "(e^t)^2"}


def ours(case: Case) -> bool:
    for cached in (check_answer, check._expected_tree, check.read):
        cached.cache_clear()  # every answer is timed as if it were new
    result = check_answer(case["expected"], case["answer"], case["kind"], case.get("decimals"))
    return result.verdict == "correct"


def theirs(case: Case) -> bool:
    from math_verify import parse, verify  # type: ignore[import-not-found, unused-ignore]

    expected, answer = (parse(f"${case[key].strip('$')}$") for key in ("expected", "answer"))
    return verify(expected, answer, float_rounding=case.get("decimals", 6))


def figures(accepts: Callable[[Case], bool], cases: list[Case]) -> dict[str, float]:
    accepts(WARM_UP)
    times, right, false_accepts = [], 0, 0
    for case in cases:
        start = time.process_time()
        accepted = accepts(case)
        times.append(1000 * (time.process_time() - start))
        right += accepted == (case["verdict"] == "correct")
        false_accepts += accepted and case["verdict"] != "correct"
    return {
        "median_ms": statistics.median(times),
        "mean_ms": statistics.mean(times),
        "right": right,
        "false_accepts": false_accepts,
        "cases": len(cases),
    }


def measure() -> dict[str, dict[str, float]]:
    """Each checker's figures. Power towers are left out: they can exhaust math-verify's memory."""
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    cases = [case for case in cases if case["why"] != "power tower"]
    return {"neuron-workbook": figures(ours, cases), "math-verify": figures(theirs, cases)}


def main() -> None:
    results = measure()
    for name, row in results.items():
        print(
            f"{name:16} median {row['median_ms']:.3f} ms, mean {row['mean_ms']:.3f} ms, "
            f"{row['right']} of {row['cases']} right, {row['false_accepts']} false accepts"
        )
    for key in ("median_ms", "mean_ms"):
        ratio = results["math-verify"][key] / results["neuron-workbook"][key]
        print(f"{key.removesuffix('_ms')}: {ratio:.0f} times less CPU")
