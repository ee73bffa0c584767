import pytest

from tests.kernel.rules.table import Table


@pytest.fixture
def table():
    """Sets up a game: `table(actions={...}, cards={...}, players=2)`."""
    return Table
