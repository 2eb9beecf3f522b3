"""Turns a Checktestdata script into a Python program, in the sandbox."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import resources

from app.domain.text import excerpt
from app.judge.compiler_limits import compiler_limits, why_it_failed
from app.judge.compiling import KEPT_MESSAGE_BYTES, Build, Compilation
from app.judge.rules import ProgramLimits
from app.languages.toolchain import Toolchain
from app.sandbox import Profile, SandboxHost

LIBRARY = "checktestdata"
SCRIPT, PROGRAM = "validator.ctd", "validator.pyc"
CONVERT = f"""
import pathlib, py_compile, sys
from checktestdata.pyctd import main

sys.tracebacklimit = 0
sys.argv[1:] = ["{SCRIPT}", "--convert"]
main()
source = pathlib.Path("{SCRIPT}").with_suffix(".py")
# A script takes no flags, and the library would read one as the name of the input file.
source.write_text("import sys; del sys.argv[1:]\\n" + source.read_text())
py_compile.compile(source, "{PROGRAM}", doraise=True)
"""


def compile_script(
    host: SandboxHost, python: Toolchain, script: bytes, stated: ProgramLimits
) -> Compilation:
    """The build is bytecode that needs only the standard library, so it starts quickly."""
    language = python.language.model_copy(
        update={"run": ("{tool}", "-I", "-S", "-B", "-X", "utf8", "{program_dir}/{source}")}
    )
    limits = compiler_limits(language.compile_seconds, stated)
    files = {SCRIPT: script, **_library_files()}
    with host.open(Profile.COMPILE, files, python.readable) as sandbox:
        command = [str(python.tool), "-S", "-B", "-X", "utf8", "-c", CONVERT]
        result = sandbox.run(command, limits, environment=language.environment)
        output = excerpt(sandbox.without_folders(result.stderr), KEPT_MESSAGE_BYTES)
        if not result.succeeded:
            return Compilation(output, message=why_it_failed(result, limits))
        built = sandbox.read_scratch(PROGRAM)
    return Compilation(output, Build(replace(python, language=language), built, PROGRAM))


def _library_files() -> Mapping[str, bytes]:
    modules = (each for each in resources.files(LIBRARY).iterdir() if each.name.endswith(".py"))
    return {f"{LIBRARY}/{module.name}": module.read_bytes() for module in modules}
