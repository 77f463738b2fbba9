"""Record searches as .tsb traces, and load traces as tables. The manual is tsb-python(3).

    with tsb.record("run.tsb", algorithm="astar") as trace:
        trace.visit(state, parent=before, g=g, h=h)
    visits = tsb.read("run.tsb").to_pandas()
"""

from ._core import VERSION, Error, Node
from ._recorder import Recorder, record
from ._runs import Run, Solution, Step, runs
from ._table import Table, read

__all__ = ["Error", "Node", "Recorder", "Run", "Solution", "Step", "Table", "read", "record",
           "runs"]
__version__: str = VERSION
