"""tsb.runs: what a trace says of each of its runs."""

from __future__ import annotations

from typing import TypedDict, cast

from ._core import Error
from ._inputs import Part, Sources, action_name, has_depths, survey


class Solution(TypedDict):
    visit: int | None
    cost: float | None


class Step(TypedDict):
    action: str | None  # that led here
    g: float | None
    h: float | None
    state: str | None


class Run(TypedDict):
    """One algorithm on one problem. What was not recorded is None."""

    run: str  # the label made unique, as in the column of that name
    label: str
    problem: str | None
    domain: str | None
    algorithm: str | None
    heuristic: str | None
    search: str
    seed: int
    outcome: str
    reason: str | None
    cost: float | None
    length: int | None
    iterations: int
    visits: int
    expanded: int
    generated: int | None
    reexpanded: int | None
    max_depth: int | None
    seconds: float | None
    filtered: bool
    thresholds: list[float | None]
    solutions: list[Solution]
    path: list[Step]  # of the last solution
    settings: dict[str, str]
    problem_fields: dict[str, str]
    commands: list[str]


def describe(part: Part) -> Run:
    if "run" not in part:
        raise Error(f"{part['input']}: it holds a table, not traces; load it with tsb.read")
    run = {"run": part["run"], **part["facts"]}
    run["path"] = [
        Step(action=None if action is None else action_name(part, action), g=g, h=h, state=state)
        for action, g, h, state in part["path"]
    ]
    for key in "settings", "problem_fields":
        run[key] = {}
        for name, value in part[key]:
            run[key].setdefault(name, value)
    run["commands"] = [line for line in part["commands"].split("\n") if line]
    if not has_depths(part):
        run.update(length=None, max_depth=None, path=[])
    return cast(Run, run)


def runs(source: Sources) -> list[Run]:
    """A dict for each run in a trace: its label, settings, outcome, totals and solution.

    `source` is a path, a binary file, or a list of those. A damaged one raises tsb.Error.
    """
    return [describe(part) for part in survey(source, paths=True).parts]
