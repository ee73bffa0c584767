import pytest

from tests.rules.table import Table


@pytest.fixture
def table():
    """Sets up a game: `table(actions={...}, cards={...}, players=2)`."""
    return Table
