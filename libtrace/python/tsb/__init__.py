"""Record searches as .tsb traces, and load traces as tables. The manual is tsb-python(3).

    visits = tsb.read("run.tsb").to_pandas()
"""

from ._core import VERSION, Error
from ._runs import Run, Solution, Step, runs
from ._table import Table, read

__all__ = ["Error", "Run", "Solution", "Step", "Table", "read", "runs"]
__version__: str = VERSION
