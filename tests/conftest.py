import gc

import pytest

from sim7c.global_state import COLLECTION_THRESHOLDS
from sim7c.runner.cache import forget_games


@pytest.fixture(autouse=True, scope="session")
def state_folder(tmp_path_factory):
    """Checkpoints go here, and not among the user's own."""
    folder = tmp_path_factory.mktemp("state")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder))
        yield folder / "sim7c"


@pytest.fixture(autouse=True)
def cold_process():
    """No test finds the games that an earlier one played."""
    forget_games()


@pytest.fixture
def without_figures(monkeypatch):
    """Pages get empty images. Drawing takes most of a page's time, and tests/studies/test_report.py tests it."""
    monkeypatch.setattr("sim7c.report.page._image", lambda chart, titled: "")


def pytest_collection_finish():
    """At its usual pace the garbage collector would take a large share of the time, as it does not in a command."""
    gc.freeze()
    gc.set_threshold(*COLLECTION_THRESHOLDS)


def pytest_collection_modifyitems(items):
    """The checked build comes first, so that one worker compiles it while another compiles the usual one."""
    items.sort(key=lambda item: item.path.name != "test_bounds_checked.py")
