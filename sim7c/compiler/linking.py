"""A faster numba pipeline, which compiles a function and everything that it calls as one program.

By default, numba optimises each function together with its callees and generates machine code for it. A deeply nested
function is thus compiled again for every caller above it, and no function can be inlined because it has only one
caller. Here the called functions (helpers) are only translated to LLVM IR. They are then linked into the top-level
function (the entry point), made private, and optimised once. docs/methods.md gives the gain.

This is the only module that overrides private parts of numba's compiler. If `self_test` fails, jit.py uses numba's
standard pipeline instead.
"""

import gc
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, cast
from unittest.mock import patch

import numba
from llvmlite import binding as llvm
from numba.core import codegen, compiler, registry, sigutils, typed_passes, types, untyped_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from sim7c.compiler.machine_code import KEEPS_CODE_TOGETHER, MachineCode
from sim7c.compiler.profiling import Profile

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
    # This compiler pass is skipped. Without it, each variable must keep one type, which mypy also requires.
    untyped_passes.ReconstructSSA,
    typed_passes.PreLowerStripPhis,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.NoPythonSupportedFeatureValidation,
    # This compiler pass is skipped, because it serves reference counting, which is turned off.
    typed_passes.IRLegalization,
    typed_passes.DumpParforDiagnostics,
)


class _HelperLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A numba code library for a called function, which keeps its LLVM IR without optimising or compiling it."""

    attributes: Collection[str] = ()

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            for attribute in () if function.is_declaration else self.attributes:
                function.attributes.add(attribute)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _link_callees(self, module: Any) -> None:
        """Link into `module` the LLVM IR of all the functions that this one calls, directly or indirectly.

        The modules are merged in pairs, then pairs of pairs, because each link takes time in proportion to the size of
        its target.
        """
        waiting, callees = list(self._linking_libraries), dict[Any, Any]()
        while waiting:
            if (library := waiting.pop()) not in callees:
                is_helper = isinstance(library, _HelperLibrary)
                callees[library] = library._final_module if is_helper else library._get_module_for_linking()
                waiting += library._linking_libraries if is_helper else ()
        helpers = [callee.clone() for library, callee in callees.items() if isinstance(library, _HelperLibrary)]
        while len(helpers) > 1:
            for target, source in zip(helpers[::2], helpers[1::2], strict=False):
                target.link_in(source)
            helpers = helpers[::2]
        for callee in helpers + [
            callee for library, callee in callees.items() if not isinstance(library, _HelperLibrary)
        ]:
            # Numba's own libraries are linked last, because LLVM drops any of their functions that has no caller yet.
            module.link_in(callee, preserve=True)

    def _get_module_for_linking(self) -> Any:
        """Return an LLVM module of this function and its callees, for a caller that numba compiles normally."""
        module = self._final_module.clone()
        self._link_callees(module)
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        return module


class _ProgramLibrary(_HelperLibrary):
    """A numba code library for a top-level function, which links in all its callees and optimises them together."""

    def finalize(self) -> None:
        _optimise(self._linked(), self._codegen._tm)
        self._finalize_final_module()

    def _linked(self) -> Any:
        """Link the callees into this library's LLVM module as private functions, and return the module."""
        module = self._final_module
        exported = {function.name for function in module.functions if not function.is_declaration}
        self._link_callees(module)
        for function in module.functions:
            if not function.is_declaration and function.name not in exported:
                function.linkage = "internal"
        return module

    def _get_module_for_linking(self) -> Any:
        return self._final_module


class _ObjectFileLibrary(_ProgramLibrary):
    """A numba code library for a top-level function that becomes an object file, which numba itself never loads."""

    def finalize(self) -> None:
        self.program, self._finalized = str(self._linked()), True

    def machine_code(self, program: str, function: str, *, optimised: bool) -> MachineCode:
        """Compile the text of an LLVM module, in which Python will call the function with the name `function`."""
        module, options = llvm.parse_assembly(program), dict[str, Any](opt=3 if optimised else 0)
        if optimised:
            _optimise(module, self._codegen._tm)
        self._codegen._customize_tm_options(options)
        # By default, numba's code uses long addresses, which make calls and loads of constants slower. Short addresses
        # suffice if `MachineCode.load` puts all the code and constants in one block of memory.
        options |= {"reloc": "pic", "codemodel": "small"} if KEEPS_CODE_TOGETHER else {}
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(**options)
        object_file = machine.emit_object(module)
        outside = [symbol.name for symbol in (*module.functions, *module.global_variables) if symbol.is_declaration]
        return MachineCode(object_file, function, tuple(name for name in outside if not name.startswith("llvm.")))


def _optimise(module: Any, machine: Any) -> None:
    # A game's loops run only a few times each, so vectorising or unrolling them would only add start-up cost and code
    # size.
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)


class EntryCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """numba's compiler pipeline for a top-level function, without the passes that sim7c's code does not need."""

    library_class: type[_HelperLibrary] = _ProgramLibrary
    attributes: Collection[str] = ()

    def define_pipelines(self) -> list[Any]:
        """Return numba's list of nopython compiler passes, without those that sim7c's code does not need.

        The compiled code goes into a numba code library of the type `self.library_class`.
        """
        library = self.library_class(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        library.attributes = self.attributes
        library.enable_object_caching()
        self.state.library = library
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [step for step in pipeline.passes if step[0] not in _UNUSED_PASSES]
        pipeline.finalize()
        return [pipeline]


class _ObjectFileCompiler(EntryCompiler):
    """The pipeline for a top-level function that becomes an object file."""

    library_class = _ObjectFileLibrary


@cache
def helper_compiler(attributes: tuple[str, ...]) -> type:
    """Return a numba pipeline class for called functions, which gives them the listed LLVM attributes."""
    return type("HelperCompiler", (EntryCompiler,), {"library_class": _HelperLibrary, "attributes": attributes})


@contextmanager
def compiling() -> Iterator[None]:
    """Patch numba, for the duration of a `with` block, to work with this module's pipelines and to compile faster.

    Called functions get no machine code of their own, so numba must not look up their Python environments. To save
    time, the types of calls and the sizes of types are cached, and garbage collection is paused, which costs about 200
    MB of memory.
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


def machine_code(
    function: Callable[..., Any],
    signature: str,
    options: Mapping[str, Any],
    run_sample: Callable[[Callable[[int], int]], object] | None = None,
) -> MachineCode:
    """Compile a function to an object file, without a wrapper for calls from Python.

    If `run_sample` is given, it is called with a slow build of the function that counts its branches, and should give
    that build some typical work. The final build is then optimised for such work.
    """
    target, flags = registry.cpu_target, compiler.Flags()
    target.options.parse_as_flags(flags, {**options, "nopython": True, "no_cpython_wrapper": True})
    flags.no_compile = True  # stop numba from looking up the machine code, which it never loads
    contexts, types_in_and_out = (target.typing_context, target.target_context), sigutils.normalize_signature(signature)
    result = compiler.compile_extra(*contexts, function, *types_in_and_out, flags, {}, None, _ObjectFileCompiler)
    library, name = result.library, result.fndesc.llvm_func_name
    library.finalize()
    if not run_sample:
        return cast(MachineCode, library.machine_code(library.program, name, optimised=True))
    profile = Profile(library.program)
    run_sample(library.machine_code(profile.instrumented(), name, optimised=False).load())
    return cast(MachineCode, library.machine_code(profile.annotated(), name, optimised=True))


def self_test(options: Mapping[str, Any]) -> None:
    """Raise an exception unless numba has the private methods that this module needs, and a trial compile works."""
    for name in ("_optimize_functions", "_get_module_for_linking", "_finalize_final_module"):
        getattr(codegen.JITCodeLibrary, name)

    @register_jitable(**options, pipeline_class=helper_compiler(("noinline",)))  # type: ignore[untyped-decorator]
    def double(number: int) -> int:
        return 2 * number

    with compiling():
        entry = numba.njit("int64(int64)", **options, pipeline_class=EntryCompiler)(lambda number: double(number) + 1)
        loaded = machine_code(lambda number: double(number) + 2, "int64(int64)", options, lambda slow: slow(1)).load()
    if (entry(20), loaded(20)) != (41, 42):
        raise RuntimeError("a trial build gave a wrong result")
