"""Tells LLVM how often each branch is taken, so that it lays out and inlines for the usual path.

The shares in branches.json are counted in play by `python -m benchmarks.branches`. They affect speed alone. A branch
is known by its function and the text of its line, so an edit costs only the hints of the lines that it changes.
"""

import json
import linecache
import zlib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import lowering, typed_passes
from numba.core.compiler_machinery import register_pass

from sim7c.kernel.lowering import Pointer
from sim7c.tables.records import layout

SHARES = Path(__file__).with_name("branches.json")
WHOLE = 10_000
_TOSS_UP = 800  # a branch that goes each way more often than this is better computed than predicted


@cache
def shares() -> dict[str, int]:
    """Branch: how often in WHOLE its condition holds."""
    by_function = json.loads(SHARES.read_text(encoding="utf-8"))
    return {f"{function} {line}": share for function, lines in by_function.items() for line, share in lines.items()}


def branch(builder: Any, name: str, condition: Any, taken: Any, otherwise: Any) -> Any:
    """Emit the branch of this name."""
    instruction = type(builder).cbranch(builder, condition, taken, otherwise)
    if _TOSS_UP < shares().get(name, 0) < WHOLE - _TOSS_UP:
        instruction.set_metadata("unpredictable", builder.module.add_metadata([]))
    if name in shares():
        instruction.set_weights([shares()[name], WHOLE - shares()[name]])
    return instruction


class _Lower(lowering.Lower):  # type: ignore[misc]
    def extract_function_arguments(self) -> None:
        super().extract_function_arguments()
        for argument, kind in zip(self.call_conv.get_arguments(self.function), self.fndesc.argtypes, strict=False):
            if isinstance(kind, Pointer):  # so that its fields can be read ahead of a test, and the test not branch
                argument.attributes.dereferenceable = layout(kind.record).itemsize
                argument.attributes.align = min(8, layout(kind.record).itemsize)
        function = f"{self.fndesc.modname.rpartition('.')[2]}.{self.fndesc.qualname}"
        seen = Counter[int]()

        def named_branch(*arguments: Any) -> Any:
            line = zlib.crc32(linecache.getline(self.loc.filename, self.loc.line).strip().encode()) & 0xFFFF
            seen[line] += 1
            return branch(self.builder, f"{function} {line:04x}.{seen[line]}", *arguments)

        self.builder.cbranch = named_branch


@register_pass(mutates_CFG=True, analysis_only=False)
class HintedLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    """numba's translation to LLVM, with the hints."""

    _name = "sim7c_hinted_lowering"
    lowering_class = _Lower
