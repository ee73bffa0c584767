import pytest


@pytest.fixture(autouse=True, scope="session")
def state_folder(tmp_path_factory):
    """Checkpoints go here, and not among the user's own."""
    folder = tmp_path_factory.mktemp("state")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder))
        yield folder / "sim7c"


def pytest_collection_modifyitems(items):
    """The checked build comes first, so that one worker compiles it while another compiles the usual one."""
    items.sort(key=lambda item: item.path.name != "test_bounds_checked.py")
