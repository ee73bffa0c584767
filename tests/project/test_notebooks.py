"""Each notebook runs from top to bottom in a new kernel, on the public API alone."""

import ast
import re

import nbformat
import pytest
from nbclient import NotebookClient

import sim7c
from tests.support.command import CASES, ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
SMALL = "GAMES, WORLDS = 100, 16"
# The tuning keeps its own target and tolerance, on frozen content where they can be met.
FROZEN = f"GAMES, CURSE, CARD, RIVALS = 400, {str(CASES / 'tools.toml')!r}, 'rope', ['pick', 'spikes']"

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_index_lists_every_notebook():
    listed = re.findall(r"\((\S+\.ipynb)\)", (ROOT / "notebooks/README.md").read_text(encoding="utf-8"))
    assert sorted(listed) == [path.name for path in NOTEBOOKS] != []


@each_notebook
def test_it_is_stored_bare_and_uses_only_public_names(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(notebook))
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    for node in ast.walk(ast.parse("\n".join(cell.source for cell in code_cells(notebook)))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert ast.unparse(node) == "import sim7c"
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_")
            assert ast.unparse(node.value) != "sim7c" or node.attr in sim7c.__all__


@each_notebook
def test_it_runs_and_shows_its_figures(path, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # the user's own start-up files and kernels stay out of it
        monkeypatch.setenv(name, str(tmp_path / name))
    notebook = nbformat.read(path, as_version=4)
    settings, *steps = code_cells(notebook)
    tunings = [cell for cell in steps if "sim7c.tune(" in cell.source]
    settings.source += f"\n{FROZEN if tunings else SMALL}"
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    for cell in steps:
        assert cell.outputs, cell.source
        assert ("image/png" in cell.outputs[-1].get("data", {})) == cell.source.endswith(".plot()"), cell.source
    assert all("The target is met with" in cell.outputs[0]["text"] for cell in tunings)


def test_the_tuning_s_own_cards_can_be_crafted():
    """The test above plays other cards."""
    settings, names = code_cells(nbformat.read(ROOT / "notebooks/tuning-a-cards-cost.ipynb", as_version=4))[0], {}
    exec(settings.source, names)
    cards = sim7c.load(names["CURSE"]).content.cards
    assert all("craft" in cards[card].actions for card in (names["CARD"], *names["RIVALS"]))
