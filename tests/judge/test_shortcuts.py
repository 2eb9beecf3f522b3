"""Whatever makes compiling faster must leave the build and the messages as they are."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from app.judge.compiler_cache import WISHES_BEFORE_MAKING, CompilerCache
from app.judge.compiling import compile_files
from app.judge.grading import judge_program
from app.judge.shortcuts import prepare_shortcuts
from app.sandbox.runtime_dir import remove_tree
from tests.support.judging import make_task

SUM = "int main() { int a, b; std::cin >> a >> b; std::cout << a + b; }\n"
CONTAINERS = """
using namespace std;
int main() {
    priority_queue<pair<int, string> > q;
    int a, b;
    cin >> a >> b;
    q.push(make_pair(a + b, string(__LINE__, 'x')));
    cout << q.top().first;
}
"""
TEMPORARY_FILE = re.compile(r"cc\w{6}\.o")
JAVA = "class A { public static void main(String[] a) { System.out.println(42); } }"


def including(*names):
    return "".join(f"#include <{name}>\n" for name in names)


class Compiler:
    def __init__(self, bench, cache):
        self.bench, self.cache = bench, cache

    def plainly(self, language, source):
        toolchain = replace(self.bench.toolchain(language), quick_flags=())
        return compile_files(self.bench.host, toolchain, {"file": source.encode()})

    def quickly(self, language, source):
        toolchain = self.bench.toolchain(language)
        files = {"file": source.encode()}
        return compile_files(self.bench.host, toolchain, files, cache=self.cache)

    def warm(self, language, source):
        for _ in range(WISHES_BEFORE_MAKING):
            self.quickly(language, source)
        self.cache.settle()

    def verdict(self, compilation):
        return judge_program(self.bench.host, compilation, make_task([("19 23", "42")])).verdict


@pytest.fixture(scope="module")
def compiler(bench):
    with closing(CompilerCache(bench.host)) as cache:
        compiler = Compiler(bench, cache)
        compiler.warm("cpp", including("iostream", "queue") + SUM)
        yield compiler


def uses_header(compilation):
    return "-include" in compilation.shortcut_flags


@pytest.mark.parametrize(
    "names", [("queue", "iostream"), ("stdio.h", "iostream", "math.h", "map", "queue")]
)
def test_a_header_serves_any_order_and_any_superset(compiler, names):
    compilation = compiler.quickly("cpp", including(*names) + CONTAINERS)
    assert uses_header(compilation)
    assert compiler.verdict(compilation) == "AC"


def test_gcc_accepts_the_precompiled_file(compiler):
    source = including("iostream", "queue") + SUM
    header = Path(compiler.quickly("cpp", source).shortcut_flags[-1])
    toolchain = compiler.bench.toolchain("cpp")
    listing = replace(
        toolchain,
        readable=(*toolchain.readable, header.parent),
        quick_flags=("-include", str(header), "-H"),
    )
    compilation = compile_files(compiler.bench.host, listing, {"file": source.encode()})
    assert f"! {header}.gch" in compilation.output


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(including("iostream") + CONTAINERS, id="a missing include stays missing"),
        pytest.param(including("iostream", "queue") + "int rand;" + SUM, id="a clash"),
        pytest.param(including("iostream", "queue") + "int f();int g=f();" + SUM, id="no link"),
        pytest.param(including("iostream", "queue") + "int f() {}\n" + SUM, id="a warning"),
        pytest.param(including("iostream", "queue") + "#define EOF 0\n" + SUM, id="in a header"),
        pytest.param(including("iostream", "queue") + "void f() {}", id="no main"),
    ],
)
def test_messages_and_outcome_are_those_of_the_plain_command(compiler, source):
    quick, plain = compiler.quickly("cpp", source), compiler.plainly("cpp", source)
    assert (quick.build is None) == (plain.build is None)
    assert plain.output
    assert TEMPORARY_FILE.sub("", quick.output) == TEMPORARY_FILE.sub("", plain.output)


def test_a_name_that_another_header_declares_stays_free(compiler):
    compilation = compiler.quickly("cpp", including("iostream", "queue") + "int y1;" + SUM)
    assert uses_header(compilation)


def test_a_macro_before_the_includes_takes_effect(compiler):
    check = "#ifndef _GLIBCXX_DEBUG_VECTOR\n#error\n#endif\n"
    source = "#define _GLIBCXX_DEBUG\n" + including("iostream", "queue") + check + SUM
    compilation = compiler.quickly("cpp", source)
    assert compilation.build
    assert not uses_header(compilation)


def test_another_standard_has_headers_of_its_own(compiler):
    assert not uses_header(compiler.quickly("cpp98", including("iostream", "queue") + SUM))


def test_threads_and_exceptions_work_with_the_quick_linker(compiler):
    source = (
        including("iostream", "queue", "thread", "stdexcept")
        + """thread_local std::string name = "main";
        int main() {
            std::thread([] {
                name += "42";
                try { throw std::runtime_error(name.substr(4)); }
                catch (const std::exception &error) { std::cout << error.what(); }
            }).join();
            return name != "main";
        }"""
    )
    assert compiler.verdict(compiler.quickly("cpp", source)) == "AC"


def test_a_linker_that_is_missing_only_costs_time(bench):
    toolchain = replace(bench.toolchain("cpp"), quick_flags=("-fuse-ld=absent",))
    compilation = compile_files(
        bench.host, toolchain, {"a": (including("iostream") + SUM).encode()}
    )
    assert compilation.build
    assert (compilation.shortcut_flags, compilation.output) == ((), "")


@pytest.mark.slow
def test_the_cache_is_bounded_and_may_vanish(bench, compiler):
    bench.cache.settle()
    before = set(bench.host.folder.glob("cached-*"))
    header = compiler.quickly("cpp", including("iostream", "queue") + SUM).shortcut_flags[-1]
    room_for_one = Path(f"{header}.gch").stat().st_size * 3 // 2
    sources = [including("iostream", name) + SUM for name in ("list", "deque")]
    with closing(CompilerCache(bench.host, room_for_one)) as cache:
        small = Compiler(bench, cache)
        for source in sources:
            small.warm("cpp", source)
        assert [uses_header(small.quickly("cpp", each)) for each in sources] == [False, True]
        [folder] = set(bench.host.folder.glob("cached-*")) - before
        remove_tree(folder)
        assert small.quickly("cpp", sources[1]).build


@pytest.mark.slow
def test_javac_uses_its_class_archive(compiler):
    compiler.warm("java", JAVA)
    quick = compiler.quickly("java", JAVA)
    assert "SharedArchiveFile" in quick.shortcut_flags[-1]
    assert quick.output == ""
    assert quick.build.files == compiler.plainly("java", JAVA).build.files


def test_go_does_not_compile_its_standard_packages_again(bench):
    """Before version 1.20 they come compiled, and since then they are cached."""
    toolchain = bench.toolchain("go")
    source = b'package main\nimport ("fmt"; "sort")\nfunc main() { sort.Ints(nil); fmt.Print(42) }'
    with closing(CompilerCache(bench.host)) as cache:
        prepare_shortcuts(toolchain, cache)
        cache.settle()
        # With -v, go names each package that it compiles.
        verbose = (*toolchain.language.compile[:2], "-v", *toolchain.language.compile[2:])
        language = toolchain.language.model_copy(update={"compile": verbose})
        right, wrong = (
            compile_files(
                bench.host, replace(toolchain, language=language), {"a": text}, cache=cache
            )
            for text in (source, source.replace(b"42", b"nothing"))
        )
    assert right.output.split() == ["command-line-arguments"]
    assert judge_program(bench.host, right, make_task([("", "42")])).verdict == "AC"
    assert wrong.output.startswith("command-line-arguments")
    assert "undefined: nothing" in wrong.output
