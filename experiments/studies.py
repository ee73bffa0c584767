"""A study is a TOML file of steps, and a step is one call of the public API for each of its cases."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import chdir, suppress
from inspect import signature
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

import sim7c
from sim7c import InputError
from tests.support.curses import generated_curse

FOLDER = Path(__file__).resolve().parent
QUICK = {"games": 50, "worlds": 16}
_GENERATED = "generated-"
_NEW_MAPS = range(0, 24, 2)  # the generator's numbers for curses with maps of their own, which no agent was fitted to

Row = dict[str, Any]


class Step(BaseModel):
    """What makes one table."""

    model_config = ConfigDict(extra="forbid", strict=True)

    caption: str
    call: Literal["run", "route", "margin", "compare", "ways", "robust", "cards", "tune"]
    options: Row
    cases: list[Row] = [{}]
    over: Literal["shipped", "generated"] | None = None
    rows: str = "case"
    columns: str = "players"
    sort: bool = False
    edits_of: str | None = None

    def calls(self) -> list[tuple[str, Row]]:
        """Each case's name and options, once for each curse of `over`."""
        curses = [{"scenario": name} for name in _curses(self.over)] if self.over else [{}]
        return [
            (case.get("case", ""), self.options | curse | {key: value for key, value in case.items() if key != "case"})
            for curse in curses
            for case in self.cases
        ]


class Study(BaseModel):
    """A question, and the steps that answer it."""

    model_config = ConfigDict(extra="forbid")

    path: Path
    question: str
    steps: dict[str, Step]

    @property
    def name(self) -> str:
        """Its file's."""
        return self.path.stem

    def play(self, out: Path, *, quick: bool, reuse: bool, threads: int | None) -> Iterator[tuple[str, list[Row]]]:
        """Each step's name, with its cases' results as `--json` would print them. These are saved under `out`."""
        done: dict[str, list[Row]] = {}
        for name, step in self.steps.items():
            file = out / (self.name + "-quick" * quick) / f"{name}.json"
            saved = _saved(file) if reuse else []
            done[name] = []
            for case, options in step.calls():
                if quick:
                    options |= {key: size for key, size in QUICK.items() if key in _parameters(step)}
                if step.edits_of:
                    edits = done[step.edits_of][0]["edits"]
                    options["change"] = [f"{edit['path']}+={edit['after'] - edit['before']}" for edit in edits]
                asked = {"call": step.call, "options": options}
                result = next((one for one in saved if one["asked"] == asked), None)
                try:
                    with chdir(self.path.parent):
                        result = result or _result(step, options, threads)
                except InputError as error:
                    raise InputError(f"{self.path.name}: steps.{name}: {error}") from None
                done[name].append(result | {"case": case, "asked": asked})
            save(file, json.dumps(done[name], indent=1))
            yield name, done[name]


def shipped() -> list[str]:
    """The studies in this folder."""
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


def read(name: str) -> Study:
    """A shipped study or a file, with the names of all its options checked."""
    path = FOLDER / f"{name}.toml" if name in shipped() else Path(name)
    if not path.is_file():
        raise InputError(f"{name}: no such file or study (there are {', '.join(shipped())})")
    try:
        study = Study.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")) | {"path": path.resolve()})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{path.name}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    except ValueError as error:
        raise InputError(f"{path.name}: {error}") from None
    tunings: list[str | None] = [None]
    for key, step in study.steps.items():
        if step.edits_of not in tunings:
            raise InputError(f'{path.name}: steps.{key}.edits_of: no earlier step "{step.edits_of}" calls tune')
        tunings += [key] * (step.call == "tune")
        try:
            for _, options in step.calls():
                signature(getattr(sim7c, step.call)).bind(**options, threads=None, progress=True)
        except TypeError as error:
            raise InputError(f"{path.name}: steps.{key}: {step.call}: {error}") from None
    return study


def save(path: Path, text: str) -> None:
    """Write a file whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def scenario_named(name: str) -> sim7c.Scenario | str:
    """Return the generated curse with a name such as `generated-4`. Any other name is returned as it is."""
    return generated_curse(int(name.removeprefix(_GENERATED))) if name.startswith(_GENERATED) else name


def _curses(family: str) -> list[str]:
    if family == "generated":
        return [f"{_GENERATED}{number}" for number in _NEW_MAPS]
    return [row["id"] for row in sim7c.catalogue(topics="curses").rows["curses"]]


def _result(step: Step, options: Row, threads: int | None) -> Row:
    if step.over:
        options = options | {"scenario": scenario_named(options["scenario"])}
    return dict(getattr(sim7c, step.call)(**options, threads=threads, progress=True).to_dict())


def _parameters(step: Step) -> list[str]:
    return list(signature(getattr(sim7c, step.call)).parameters)


def _saved(file: Path) -> list[Row]:
    with suppress(OSError, ValueError):
        return list(json.loads(file.read_text(encoding="utf-8")))
    return []
