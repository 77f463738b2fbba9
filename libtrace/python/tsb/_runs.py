"""tsb.runs: what a trace says of each of its runs."""

from __future__ import annotations

from typing import Any, TypedDict, cast

from ._core import Error
from ._inputs import Part, Sources, survey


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


def action_name(run: Part, action: int | None) -> str | None:
    if action is None:
        return None
    return (run.actions[action] or None) if action < len(run.actions) else str(action)


def describe(part: Part) -> Run:
    if not part.is_run:
        raise Error(f"{part.input}: it holds a table, not traces; load it with tsb.read")
    run: dict[str, Any] = {"run": part.label, **part.details}
    run["path"] = [Step(action=action_name(part, action), g=g, h=h, state=state)
                   for action, g, h, state in run["path"]]
    for key in "settings", "problem_fields":
        run[key] = {}
        for name, value in part.details[key]:
            run[key].setdefault(name, value)
    run["commands"] = [line for line in run["commands"].split("\n") if line]
    if not part.has_depths:
        run.update(length=None, max_depth=None, path=[])
    return cast(Run, run)


def runs(source: Sources) -> list[Run]:
    """A dict for each run in a trace: its label, settings, outcome, totals and solution.

    `source` is a path, a binary file, or a list of those. A damaged one raises tsb.Error.
    """
    return [describe(part) for part in survey(source, details=True).parts]
