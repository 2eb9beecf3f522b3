"""A Python program does the same whether it is forked from a waiting interpreter or started."""

import io
import os
import zipfile
from dataclasses import replace

import pytest

from app.domain.limits import Limits
from app.judge.compiling import Build
from app.judge.failures import diagnose
from app.judge.running import open_program
from app.judge.self_test import check_language
from app.languages.catalog import all_languages
from app.sandbox import Pipes, open_pipe

LIMITS = Limits(time_ms=1000, memory_mb=32, output_kb=64)
INPUTS = (b"19 23\nsecond line\n", "é\r\n".encode() + b"\xff" * 20_000)
RECURSES = "def dive(n): return n and 1 + dive(n - 1)\n"

# The verdict, or None for a normal end; and the program.
PROGRAMS = {
    "main": (None, "print(__name__, __spec__, __package__, type(__loader__), list(globals()))"),
    "paths": (
        None,
        "import os, sys\nfacts = __file__, sys.argv, sys.path, os.getcwd(), sys.path_importer_cache"
        "\nprint(str(facts).replace(os.path.dirname(sys.path[0]), ''))",
    ),
    "interpreter": (
        None,
        "import sys\nprint(list(sys.modules), sys.flags, sys._getframe().f_back)\n"
        "import gc, os\nprint(gc.isenabled(), gc.get_freeze_count(), list(os.environ))",
    ),
    "streams": (
        None,
        "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr:\n"
        "    print(s, s.buffer, s.errors, s.line_buffering, s.seekable(), s.isatty(), s.tell())",
    ),
    "buffering": (None, "import os\nprint('late')\nos.write(1, b'early')"),
    "input": (None, "import sys\nprint(ascii(input()), len(sys.stdin.read()))"),
    "end of input": ("RE", "while True: input()"),
    "open(0)": (None, "print(open(0, 'rb').read()[:30])"),
    "/dev/stdin": (None, "print(open('/dev/stdin', 'rb').read(9), file=open('/dev/stdout', 'w'))"),
    "mmap": (
        None,
        "import mmap, os\nprint(os.fstat(0).st_size, mmap.mmap(0, 0, mmap.MAP_PRIVATE, 1)[:9])",
    ),
    "exit()": (None, "print(1)\nexit()\nprint(2)"),
    "exit code": ("RE", "raise SystemExit(259)"),
    "exit text": ("RE", "import sys\nsys.exit('why')"),
    "_exit": (None, "import os\nprint('lost')\nos._exit(0)"),
    "atexit": (None, "import atexit\natexit.register(print, 'last')\natexit.register(int, 'x')"),
    "finalizers": (
        None,
        "class Kept:\n    def __del__(self): print('gone')\nkept = Kept()\nkept.cycle = kept",
    ),
    "unclosed file": (None, "out = open(1, 'w', closefd=False)\nout.write('kept')"),
    "failed flush": ("RE", "import os\nprint('lost')\nos.close(1)"),
    "threads": (
        None,
        "import threading as t\nt.Timer(0.02, print, ['waited for']).start()\n"
        "late = t.Timer(60, print)\nlate.daemon = True\nlate.start()",
    ),
    "thread's crash": ("RE", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()"),
    "traceback": ("RE", "def at(i): return [][i]\ntry: at(1)\nfinally: {}['key']"),
    "warning": (None, "print(1 is 1)"),
    "recursion limit": (
        None,
        "def dive(n):\n    try: return dive(n + 1)\n    except RecursionError: return n\n"
        "print(dive(0))",
    ),
    "endless recursion": ("RE", f"{RECURSES}dive(-1)"),
    "deep recursion in a thread": (
        None,
        f"import sys, threading\n{RECURSES}sys.setrecursionlimit(10**6)\n"
        "threading.stack_size(1 << 28)\n"
        "threading.Thread(target=lambda: print(dive(20_000))).start()",
    ),
    "hashes": (None, "print(hash('a'), {'x', 'y', 'z', 'w'})"),
    "seeded random": (None, "import random\nrandom.seed(1)\nprint(random.random())"),
    "dispositions": (
        None,
        "import signal as s\n"
        "print([s.getsignal(n) for n in range(1, 32)], s.pthread_sigmask(0, []))",
    ),
    "alarm": ("RE", "import signal\nsignal.setitimer(0, 0.01)\nsignal.pause()"),
    "signal to the first thread": (
        None,
        "import signal as s, threading as t\ns.pthread_sigmask(s.SIG_BLOCK, [s.SIGUSR1])\n"
        "t.Thread(target=s.pthread_kill, args=(t.get_ident(), s.SIGUSR1)).start()\n"
        "print(s.sigwait([s.SIGUSR1]))",
    ),
    "interrupt": ("RE", "raise KeyboardInterrupt"),
    "abort": ("RE", "import os\nos.abort()"),
    "kills itself": ("RE", "import os\nos.kill(os.getpid(), 9)"),
    "null pointer": ("RE", "import ctypes\nctypes.string_at(0)"),
    "fork": ("RE", "import os\nos.fork()"),
    "exec": (None, "import os, sys\nos.execv(sys.executable, [sys.executable, '-c', 'print(7)'])"),
    "within memory": (None, "kept = b'x' * (48 << 20)"),
    "past memory": ("MLE", "kept = b'x' * (64 << 20)"),
    "refused memory": ("MLE", "kept = [0] * 10**12"),
    "output": ("OLE", "while True: print('x' * 999)"),
}


@pytest.fixture(scope="module")
def python(bench):
    toolchain = bench.toolchain("python")
    assert toolchain.forks
    return toolchain


def both_ways(bench, build, act):
    """What `act` returns for a plain program, and for a forked one."""
    for forks in (False, True):
        toolchain = replace(build.toolchain, forks=forks)
        with open_program(bench.host, replace(build, toolchain=toolchain)) as program:
            yield act(program)


def compare(bench, build, act):
    """Returns the forked runs."""
    plain, forked = both_ways(bench, build, act)

    def seen(run):
        failure = diagnose(run, build.toolchain.language, LIMITS)
        if run.stopped_for or run.stack_overflow:
            return failure.verdict
        return failure, run.stdout, run.stderr, run.exit_code, run.signal

    assert [run.forked for run in plain + forked] == [False] * len(plain) + [True] * len(plain)
    assert list(map(seen, forked)) == list(map(seen, plain))
    return forked


def on_each_input(program):
    return [program.run(given, LIMITS) for given in INPUTS]


def build_of(python, source, **others):
    files = {f"{name}.py": text.encode() for name, text in {"main": source, **others}.items()}
    return Build(python, files, "main.py")


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_ends_and_prints_alike(bench, python, name):
    verdict, source = PROGRAMS[name]
    for run in compare(bench, build_of(python, source), on_each_input):
        failure = diagnose(run, python.language, LIMITS)
        assert (failure and failure.verdict) == verdict, run.stderr


def test_a_full_stack_ends_alike(bench, python):
    source = (
        "import functools, sys\nsys.setrecursionlimit(10**8)\n"
        "@functools.lru_cache(None)\ndef dive(n): return dive(n + 1)\ndive(0)"
    )
    for run in compare(bench, build_of(python, source), on_each_input):
        # Python 3.12 and later stop it themselves.
        assert run.stack_overflow or b"RecursionError" in run.stderr


def test_own_files_shadow_the_same_modules(bench, python):
    source = "import heapq, os, tools\nprint([hasattr(m, 'MINE') for m in (heapq, os, tools)])"
    build = build_of(python, source, **dict.fromkeys(("heapq", "os", "tools"), "MINE = 1"))
    assert compare(bench, build, on_each_input)[0].stdout == b"[True, False, True]\n"


def test_each_case_has_its_own_arguments_files_and_limits(bench, python):
    source = (
        "import os, resource, sys\n"
        "print(sys.argv[1:], os.listdir(), resource.getrlimit(resource.RLIMIT_STACK)[0] >> 20)"
    )

    def act(program):
        return [
            program.run(b"", LIMITS, args=["hidden"], files={"first": b""}),
            program.run(b"", LIMITS, args=["hidden"], files={"second": b""}),
            program.run(b"", LIMITS),
            program.run(b"", replace(LIMITS, memory_mb=8)),
        ]

    assert [run.stdout for run in compare(bench, build_of(python, source), act)] == [
        b"['hidden'] ['first'] 64\n",
        b"['hidden'] ['second'] 64\n",
        b"[] [] 64\n",
        b"[] [] 40\n",
    ]


def test_pipes_and_files_may_take_turns_as_streams(bench, python):
    source = "import sys\nprint(input(), sys.stdin.seekable(), sys.stdout.seekable(), flush=True)"

    def converse(program):
        (incoming, feed), (drain, outgoing) = open_pipe(), open_pipe()
        with program.start(Pipes(incoming, outgoing, relayed=True), LIMITS) as run:
            os.write(feed, b"asked\n")
            result = program.finish(run, LIMITS)
        for end in (incoming, feed, drain, outgoing):
            os.close(end)
        return result

    def act(program):
        return [converse(program), converse(program), program.run(b"read\n", LIMITS)]

    outputs = [run.stdout for run in compare(bench, build_of(python, source), act)]
    assert outputs == [b"asked False False\n"] * 2 + [b"read True True\n"]


def test_bytecode_runs_alike(bench, python):
    source = "print(__name__, type(__loader__))\n1 / 0"
    writes = (
        "import importlib.util, marshal, sys\nsys.stdout.buffer.write(importlib.util.MAGIC_NUMBER"
        f" + bytes(12) + marshal.dumps(compile({source!r}, 'main.py', 'exec')))"
    )
    with open_program(bench.host, build_of(python, writes)) as program:
        build = Build(python, {"main.pyc": program.run(b"", LIMITS).stdout}, "main.pyc")
    assert b"ZeroDivisionError" in compare(bench, build, on_each_input)[0].stderr


def test_a_script_that_is_a_zip_does_not_run_in_the_parent_either(bench, python):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("__main__.py", "print(input())")
    build = Build(python, {"main.py": packed.getvalue()}, "main.py")
    assert compare(bench, build, on_each_input)[0].stdout == b"19 23\n"


def test_each_run_has_a_random_seed_of_its_own(bench, python):
    build = build_of(python, "import random\nprint(random.getrandbits(128))")
    with open_program(bench.host, build) as program:
        first, second = on_each_input(program)
    assert second.forked
    assert first.stdout != second.stdout


def test_an_endless_loop_times_out(bench, python):
    short, build = replace(LIMITS, time_ms=40), build_of(python, "while True: pass")
    [run] = compare(bench, build, lambda program: [program.run(b"", short)])
    assert run.stopped_for == "cpu"


def test_the_start_up_is_charged_to_each_run(bench, python):
    source = "import os, time\nos.write(1, b'%f' % time.process_time())\nos._exit(0)"
    slowly = "import time\nwhile time.process_time() < 0.1: pass\n"
    command = ("{tool}", "-c", slowly + "exec(open('{program_dir}/{source}').read())")
    language = python.language.model_copy(update={"run": command})
    with open_program(bench.host, build_of(replace(python, language=language), source)) as program:
        for run in on_each_input(program):
            assert run.forked
            assert run.cpu_ms >= 100 + 1000 * float(run.stdout)


@pytest.mark.parametrize("source", ["pass", "kept = b'x' * (20 << 20)"])
def test_memory_is_counted_alike(bench, python, source):
    plain, forked = both_ways(bench, build_of(python, source), on_each_input)
    assert forked[1].peak_kb == pytest.approx(plain[1].peak_kb, abs=1536)


@pytest.mark.parametrize("test", ["import os\nprint(os.urandom(16))", "raise SystemExit(1)"])
def test_a_language_that_fails_its_fork_test_runs_in_the_plain_way(bench, python, test):
    language = all_languages()["python"].model_copy(update={"fork_test": test})
    toolchain = check_language(bench.host, language).toolchain
    with open_program(bench.host, build_of(toolchain, "print(42)")) as program:
        run = program.run(b"", LIMITS)
    assert (run.forked, run.stdout) == (False, b"42\n")
