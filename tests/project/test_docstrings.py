"""The public functions are documented in full, and the examples in the docstrings of all public names work."""

import doctest
import inspect
import re

import pytest

import sim7c

PUBLIC = {name: getattr(sim7c, name) for name in sim7c.__all__}
FUNCTIONS = [name for name, value in PUBLIC.items() if inspect.isfunction(value)]
EXAMPLES = [
    found
    for name, value in PUBLIC.items()
    for found in doctest.DocTestFinder().find(value, name, module=False, globs={"sim7c": sim7c})
    if found.examples
]


def sections(function):
    """The text of each section of a Google-style docstring, by its heading."""
    return dict(re.findall(r"^(\w+):\n((?:(?: {4}.*)?(?:\n|\Z))+)", inspect.getdoc(function), re.MULTILINE))


def declared_arguments(function):
    """The function's parameters as its source declares them, so that the shared options count as one `**options`."""
    parameters = inspect.signature(inspect.unwrap(function)).parameters.values()
    return [f"**{each.name}" if each.kind is each.VAR_KEYWORD else each.name for each in parameters]


@pytest.mark.parametrize("name", [*FUNCTIONS, "Game"])
def test_the_documented_arguments_are_those_of_the_signature(name):
    documented = re.findall(r"^ {4}([*\w]+):", sections(PUBLIC[name]).get("Args", ""), re.MULTILINE)
    assert documented == declared_arguments(PUBLIC[name])


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_says_what_it_returns_and_has_an_example(name):
    found = sections(PUBLIC[name])
    assert found.get("Returns", "").strip()
    assert f"sim7c.{name}(" in found.get("Example", "")
    assert name in [example.name for example in EXAMPLES]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_an_example_prints_what_it_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    failed, _ = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    assert not failed, "".join(report)
