"""A test that takes `load` runs once for each consumer. Every test starts in an empty folder."""

import pytest

import consumers


def pytest_addoption(parser):
    parser.addoption("--arrow", action="store_true", help="use pyarrow, polars and DuckDB too")


def pytest_ignore_collect(collection_path, config):
    return (collection_path.name == "test_arrow.py" and not config.getoption("arrow")) or None


def pytest_generate_tests(metafunc):
    if "load" in metafunc.fixturenames:
        arrow = consumers.ARROW if metafunc.config.getoption("arrow") else []
        metafunc.parametrize("load", consumers.OWN + arrow)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
