"""Compiling an entry point and all that it calls as one program.

numba optimises and emits each function together with its callees, so a function deep in the calls is built again for
every caller above it, and none can be inlined on the strength of having one caller. Here helpers are only translated.
They are linked once, made private, and optimised once.
"""

import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen, compiler, registry, typed_passes, untyped_passes
from numba.core.compiler_lock import global_compiler_lock

_FRAMES = 1000  # numba compiles a callee from within its caller, some 35 Python frames down
_UNUSED_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.DumpParforDiagnostics,
)


class PlainCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """numba's pipeline, less the passes for features that the kernel does not use."""

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [step for step in pipeline.passes if step[0] not in _UNUSED_PASSES]
        pipeline.finalize()
        return [pipeline]


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A helper, translated and no more."""

    attributes: Collection[str] = ()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            for attribute in () if function.is_declaration else self.attributes:
                function.add_function_attribute(attribute)

    def finalize(self) -> None:
        self._finalized = True

    def _link_callees(self, module: Any) -> None:
        waiting, linked = list(self._linking_libraries), set()
        while waiting:
            library = waiting.pop()
            if library not in linked:
                linked.add(library)
                is_part = isinstance(library, _Part)
                module.link_in(library._final_module if is_part else library._get_module_for_linking(), preserve=True)
                waiting += library._linking_libraries if is_part else ()

    def _get_module_for_linking(self) -> Any:
        """For a caller that numba builds its own way, which expects all callees to come along."""
        module = self._final_module.clone()
        self._link_callees(module)
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        return module


class _Program(_Part):
    """An entry point."""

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


@contextmanager
def as_one_program(entry: str, helpers: Mapping[str, Collection[str]]) -> Iterator[None]:
    """While this lasts, the function named `entry` is built so. `helpers` gives each helper's LLVM attributes."""
    generator = registry.cpu_target.target_context.codegen()

    def create_library(name: str) -> Any:
        if name != entry and name not in helpers:
            return type(generator).create_library(generator, name)
        library = (_Program if name == entry else _Part)(generator, name)
        library.attributes = helpers.get(name, ())
        return library

    def set_env(name: str, environment: Any) -> None:
        """Only code that was emitted has a slot for its Python environment, and helpers use none."""
        if generator._engine.is_symbol_defined(name):
            type(generator).set_env(generator, name, environment)

    with global_compiler_lock:
        generator.create_library, generator.set_env = create_library, set_env
        depth = sys.getrecursionlimit()
        sys.setrecursionlimit(depth + _FRAMES)
        try:
            yield
        finally:
            sys.setrecursionlimit(depth)
            del generator.create_library, generator.set_env
