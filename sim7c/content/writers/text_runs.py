"""Changes the text of a cell whose words are formatted differently, for example with one word in bold."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

_WORD = re.compile(r"\w+|\W")


def spread_over_runs(runs: Sequence[str], text: str) -> list[str]:
    """Split a cell's new text into pieces, one for each run of the old text, so that words keep their formatting.

    A run is a stretch of text with one format. A new word goes into the run of the word that it replaces.

    Example:
        >>> spread_over_runs(["discard ", "2", " | take 102"], "discard 10 | take 102")
        ['discard ', '10', ' | take 102']
    """
    old_words = [(word, index) for index, run in enumerate(runs) for word in _WORD.findall(run)] or [("", 0)]
    new_words, pieces = _WORD.findall(text), [""] * len(runs)
    matcher = SequenceMatcher(None, [word for word, _ in old_words], new_words)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        for position, word in enumerate(new_words[new_start:new_end], old_start):
            _, index = old_words[max(min(position, old_end - 1), 0)]
            pieces[index] += word
    return pieces
