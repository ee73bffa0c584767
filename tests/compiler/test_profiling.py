"""The profile counts each branch and call exactly, and hands those counts to the optimiser."""

import ctypes

import pytest
from llvmlite import binding as llvm

from sim7c.compiler.profiling import Profile

# `at_most_ten` returns its argument, but no more than 10. Nothing calls `unused`.
MODULE = """
define i64 @at_most_ten(i64 %number) {
entry:
  %is_small = icmp slt i64 %number, 10
  br i1 %is_small, label %small, label %large, !prof !0
small:
  ret i64 %number
large:
  ret i64 10
}

define i64 @unused(i1 %flag) {
entry:
  br i1 %flag, label %yes, label %no, !prof !0
yes:
  ret i64 1
no:
  ret i64 0
}

!0 = !{!"branch_weights", i32 1, i32 99}
"""


def results_of(text, numbers):
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    module = llvm.parse_assembly(text)
    module.verify()
    with llvm.create_mcjit_compiler(module, llvm.Target.from_default_triple().create_target_machine()) as engine:
        engine.finalize_object()
        function = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(engine.get_function_address("at_most_ten"))
        return [function(number) for number in numbers]


@pytest.fixture
def profile():
    made = Profile(MODULE)
    assert results_of(made.instrumented(), range(13)) == [*range(10), 10, 10, 10]
    return made


def test_calls_and_both_outcomes_of_a_branch_are_counted(profile):
    assert profile.counts.tolist() == [[13, 0], [10, 3], [0, 0], [0, 0]]


def test_the_counts_replace_earlier_hints_only_where_the_sample_ran(profile):
    annotated = profile.annotated()
    assert 'label %large, !prof !{!"branch_weights", i32 11, i32 4}\n' in annotated
    assert '@at_most_ten(i64 %number) !prof !{!"function_entry_count", i64 14} {' in annotated
    assert "label %no, !prof !0\n" in annotated
    assert results_of(annotated, [9, 11]) == [9, 10]
