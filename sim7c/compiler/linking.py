"""Compiling an entry point and all that it calls as one program.

numba optimises and emits each function together with its callees, so a function deep in the calls is built again for
every caller above it, and none can be inlined on the strength of having one caller. Here helpers are only translated.
They are linked once, made private, and optimised once. docs/methods.md states what that gains.

This is the only module that overrides private parts of numba's compiler. jit.py does without it if `self_test` fails.
"""

import gc
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any
from unittest.mock import patch

import numba
from llvmlite import binding as llvm
from numba.core import codegen, compiler, registry, typed_passes, types, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from sim7c.compiler.machine_code import MachineCode

_UNUSED_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,  # so a variable has one type throughout, as it has for mypy
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.NoPythonSupportedFeatureValidation,
    typed_passes.IRLegalization,  # it marks where references end, and none are counted
    typed_passes.DumpParforDiagnostics,
)


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code of a helper, which is translated but neither optimised nor emitted."""

    attributes: Collection[str] = ()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            for attribute in () if function.is_declaration else self.attributes:
                function.add_function_attribute(attribute)

    def finalize(self) -> None:
        self._finalized = True

    def _link_callees(self, module: Any) -> None:
        """Link them in by pairs, and pairs of pairs, as each link takes time in proportion to its target's size."""
        waiting, callees = list(self._linking_libraries), dict[Any, Any]()
        while waiting:
            if (library := waiting.pop()) not in callees:
                is_part = isinstance(library, _Part)
                callees[library] = library._final_module if is_part else library._get_module_for_linking()
                waiting += library._linking_libraries if is_part else ()
        parts = [one.clone() for library, one in callees.items() if isinstance(library, _Part)]
        while len(parts) > 1:
            for target, source in zip(parts[::2], parts[1::2], strict=False):
                target.link_in(source)
            parts = parts[::2]
        for one in parts + [one for library, one in callees.items() if not isinstance(library, _Part)]:
            module.link_in(one, preserve=True)  # numba's own come last, as what nothing calls yet would be dropped

    def _get_module_for_linking(self) -> Any:
        """Return this code with all its callees, for a caller that numba builds in its usual way."""
        module = self._final_module.clone()
        self._link_callees(module)
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        return module


class _Program(_Part):
    """The code of an entry point, which takes in all its helpers and is then optimised."""

    def finalize(self) -> None:
        module = self._final_module
        exported = {function.name for function in module.functions if not function.is_declaration}
        self._link_callees(module)
        for function in module.functions:
            if not function.is_declaration and function.name not in exported:
                function.linkage = "internal"
        # The loops of a game run a few times each, so vectorising or unrolling them only adds set-up and size.
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(module, builder)
        self._finalize_final_module()

    def _get_module_for_linking(self) -> Any:
        return self._final_module


class EntryCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """numba's pipeline for an entry point, less the passes for features that the kernel does not use."""

    library_class: type[_Part] = _Program
    attributes: Collection[str] = ()

    def define_pipelines(self) -> list[Any]:
        library = self.library_class(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        library.attributes = self.attributes
        library.enable_object_caching()
        self.state.library = library
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [step for step in pipeline.passes if step[0] not in _UNUSED_PASSES]
        pipeline.finalize()
        return [pipeline]


@cache
def helper_compiler(attributes: tuple[str, ...]) -> type:
    """Return the pipeline for helpers that have these attributes for LLVM."""
    return type("HelperCompiler", (EntryCompiler,), {"library_class": _Part, "attributes": attributes})


@contextmanager
def compiling() -> Iterator[None]:
    """Compile within this block.

    Helpers are never emitted, so numba must not look for their Python environments. The rest saves time: a call is
    typed, and a type is measured, only once, and the garbage collector waits, which costs some 200 MB.
    """
    target = registry.cpu_target.target_context
    generator, functions = target.codegen(), types.functions.BaseFunction
    type_call, typed = functions.get_call_type, dict[Any, Any]()
    measure, sizes = type(target).get_abi_sizeof, dict[str, int]()

    def set_env(name: str, environment: Any) -> None:
        if generator._engine.is_symbol_defined(name):
            type(generator).set_env(generator, name, environment)

    def get_call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        key = function, context, tuple(arguments), tuple(dict(keywords).items())
        if key not in typed:
            typed[key] = type_call(function, context, arguments, keywords)
        return typed[key]

    def get_abi_sizeof(context: Any, kind: Any) -> int:
        if str(kind) not in sizes:
            sizes[str(kind)] = measure(context, kind)
        return sizes[str(kind)]

    with (
        global_compiler_lock,
        patch.object(generator, "set_env", set_env),
        patch.object(functions, "get_call_type", get_call_type),
        patch.object(type(target), "get_abi_sizeof", get_abi_sizeof),
        ExitStack() as undo,
    ):
        undo.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(0)
        yield


def machine_code(dispatcher: Any) -> MachineCode:
    """Return the code of an entry point that was compiled with no wrapper for Python."""
    (result,) = dispatcher.overloads.values()
    module = result.library._final_module
    outside = [one.name for one in (*module.functions, *module.global_variables) if one.is_declaration]
    imports = tuple(name for name in outside if not name.startswith("llvm."))
    return MachineCode(result.library._get_compiled_object(), result.fndesc.llvm_func_name, imports)


def self_test(options: Mapping[str, Any]) -> None:
    """Raise some error unless numba has every private part that this module overrides, and a small build works."""
    for name in ("_optimize_functions", "_get_module_for_linking", "_finalize_final_module", "_get_compiled_object"):
        getattr(codegen.JITCodeLibrary, name)

    @register_jitable(**options, pipeline_class=helper_compiler(("noinline",)))  # type: ignore[untyped-decorator]
    def double(number: int) -> int:
        return 2 * number

    with compiling():
        entry = numba.njit("int64(int64)", **options, pipeline_class=EntryCompiler)(lambda number: double(number) + 1)
    if entry(20) != 41:
        raise RuntimeError("a trial build gave a wrong result")
