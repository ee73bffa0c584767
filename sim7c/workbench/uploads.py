"""Decides which scenario to open after some files have been uploaded."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import sim7c
from sim7c.workbench.folders import UPLOAD_ENDINGS


def scenario_for(
    uploaded: Sequence[Path], earlier: Sequence[str], load: Callable[[str], sim7c.Scenario]
) -> tuple[str, list[Path]]:
    """Return the scenario that uses the most of the uploaded files, and those of the files that it does not use.

    Args:
        uploaded: The files that have just been uploaded.
        earlier: Scenario files that were uploaded before. The new files may be ones that they include.
        load: Loads a scenario from a file.

    Raises:
        InputError: If no scenario that can be played uses any of the new files.
    """
    new = sorted(map(str, uploaded), key=lambda name: UPLOAD_ENDINGS.index(Path(name).suffix.lower()))
    unused: dict[str, list[Path]] = {}
    errors: dict[str, str] = {}
    for name in dict.fromkeys([*new, *earlier]):
        try:
            scenario = load(name)
        except sim7c.InputError as error:
            errors[name] = str(error)
            continue
        left_over = [file for file in uploaded if not any(os.path.samefile(file, used) for used in scenario.files)]
        if scenario.curses and len(left_over) < len(uploaded):
            unused[name] = left_over
    if not unused:
        raise sim7c.InputError(errors.get(new[0], f"{new[0]}: there is no curse in it, and no upload includes it"))
    best = min(unused, key=lambda name: len(unused[name]))
    # If the main file has an error, a file that it includes must not be opened in its place.
    if new[0] in errors and Path(new[0]) in unused[best]:
        raise sim7c.InputError(errors[new[0]])
    return best, unused[best]
