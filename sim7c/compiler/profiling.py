"""Profile-guided optimisation: telling LLVM how often each branch is taken and each function is called.

LLVM then inlines the busiest calls and places the usual path through the code in a straight line. That changes the
code's speed, but never its results. llvmlite does not offer LLVM's own profiling, so this module adds the counters and
the hints to the text of the LLVM IR.
"""

import re

import numpy as np

# These are the places that are counted: a conditional branch, and the start of a function up to its first label.
_BRANCH = r"  br i1 (?P<condition>\S+), (?P<labels>label [^,]+, label [^,\n]+)(?:, !prof !\d+)?(?P<hints>.*)\n"
_FUNCTION = r"(?P<header>define .*) \{\n(?P<label>\S+:.*\n)"
_PLACE = re.compile(f"^(?:{_BRANCH}|{_FUNCTION})", re.MULTILINE)

# This adds 1 to one of two neighbouring counters. `place` makes the names unique.
_INCREMENT = """\
  %count.address.{place} = select i1 {condition}, i64 {if_true}, i64 {if_false}
  %count.pointer.{place} = inttoptr i64 %count.address.{place} to i64*
  %count.old.{place} = load i64, i64* %count.pointer.{place}
  %count.new.{place} = add i64 %count.old.{place}, 1
  store i64 %count.new.{place}, i64* %count.pointer.{place}
"""

# LLVM treats as hot the busiest places that together make up 99% of all the counts, and as cold whatever is outside
# 99.9999%. The limit for cold code is given as 0, so that code which the sample never ran is still optimised for speed.
_HOT_SHARE = 0.99
_SUMMARY = """
!llvm.module.flags = !{{!1000000}}
!1000000 = !{{i32 1, !"ProfileSummary", !{{
  !{{!"ProfileFormat", !"InstrProf"}}, !{{!"TotalCount", i64 {total}}}, !{{!"MaxCount", i64 {most}}},
  !{{!"MaxInternalCount", i64 {most}}}, !{{!"MaxFunctionCount", i64 {most}}}, !{{!"NumCounts", i64 {counters}}},
  !{{!"NumFunctions", i64 {functions}}},
  !{{!"DetailedSummary", !{{!{{i32 990000, i64 {least_hot}, i32 {hot}}}, !{{i32 999999, i64 0, i32 {counters}}}}}}}
}}}}
"""


class Profile:
    """Counts how often the branches and functions of one LLVM module run.

    Args:
        module: The text of the module, before it is optimised.

    Attributes:
        counts: For each branch, how often its condition was true and how often it was false. For each function, its
            calls and 0. The rows are in the order of the text.
    """

    def __init__(self, module: str) -> None:
        self._module = module
        self.counts = np.zeros((len(_PLACE.findall(module)), 2), np.int64)

    def instrumented(self) -> str:
        """Return the module with code that adds to `counts`. It must not be run after this object has been freed."""
        rows = iter(self.counts)

        def with_counter(place: re.Match[str]) -> str:
            row = next(rows)
            increment = _INCREMENT.format(
                place=place.start(),
                condition=place["condition"] or "true",
                if_true=row.ctypes.data,
                if_false=row[1:].ctypes.data,
            )
            return increment + place[0] if place["condition"] else place[0] + increment

        return _PLACE.sub(with_counter, self._module)

    def annotated(self) -> str:
        """Return the module with the counts so far as hints for the optimiser."""
        rows = iter(self.counts + 1)  # nothing is declared impossible merely because the sample did not meet it

        def with_hint(place: re.Match[str]) -> str:
            if_true, if_false = next(rows)
            if not place["condition"]:
                return f'{place["header"]} !prof !{{!"function_entry_count", i64 {if_true}}} {{\n{place["label"]}'
            if if_true == if_false == 1:  # the sample never reached this branch, so it keeps any hint that it has
                return place[0]
            weights = f'!{{!"branch_weights", i32 {if_true}, i32 {if_false}}}'
            return f"  br i1 {place['condition']}, {place['labels']}{place['hints']}, !prof {weights}\n"

        return _PLACE.sub(with_hint, self._module) + self._summary()

    def _summary(self) -> str:
        """Return the text from which LLVM learns how high a count must be for its place to be hot."""
        descending = np.sort(self.counts, axis=None)[::-1]
        last_hot = np.searchsorted(descending.cumsum(), _HOT_SHARE * descending.sum())
        return _SUMMARY.format(
            total=descending.sum(),
            most=descending[0],
            counters=len(descending),
            functions=self._module.count("\ndefine "),
            least_hot=descending[last_hot],
            hot=last_hot + 1,
        )
