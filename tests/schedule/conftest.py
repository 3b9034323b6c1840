import pytest

from tests.graphs import Graph


@pytest.fixture
def graph():
    return Graph()
