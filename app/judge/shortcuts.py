"""Ways to reach the same build sooner: a faster linker, and what the compiler cache holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from app.judge.compiler_cache import CompilerCache, Recipe
from app.languages import includes
from app.languages.projects import Project
from app.languages.toolchain import Toolchain

HEADER, CLASS_ARCHIVE, PACKAGE_FOLDER = "standard.h", "javac.jsa", "packages"
# Compiled with all that they import. A build compiles any other for itself.
GO_PACKAGES = (
    "bufio bytes container/heap container/list container/ring fmt io/ioutil log math/big "
    "math/cmplx math/rand regexp sort strconv strings"
)
# Makes javac load the classes that it needs for a usual submission.
JAVA_EXERCISE = b"""
import java.io.*;
import java.util.*;

class Exercise {
    enum Step { UP, DOWN }
    static class Cell implements Comparable<Cell> {
        int cost;
        @Override public int compareTo(Cell other) { return Integer.compare(cost, other.cost); }
    }
    public static void main(String[] args) throws IOException {
        Queue<int[]> queue = new PriorityQueue<>((a, b) -> a[0] - b[0]);
        List<Cell> cells = new ArrayList<>();
        cells.sort(Comparator.comparing(Cell::toString));
        try (Scanner in = new Scanner(new BufferedReader(new InputStreamReader(System.in)))) {
            while (in.hasNext()) queue.add(new int[] {in.nextInt(), 'a'});
        }
        for (int[] each : queue) switch (each[0]) { case 1: System.out.println("at " + each[1]); }
    }
}
"""


@dataclass(frozen=True)
class Shortcut:
    flags: tuple[str, ...] = ()
    readable: tuple[Path, ...] = ()
    # They take the place of the project's files of the same names.
    files: Mapping[str, bytes] = field(default_factory=dict)
    # For a compiler that takes no flag after a source file.
    flags_come_first: bool = False
    # Whether an error in the source reads as it would without the shortcut.
    same_errors: bool = False

    def command(self, toolchain: Toolchain, sources: Sequence[str]) -> list[str]:
        if self.flags_come_first:
            return toolchain.compile_command([*self.flags, *sources])
        return [*toolchain.compile_command(sources), *self.flags]

    def shows_in(self, output: str) -> bool:
        """Whether the compiler's messages differ from those of the plain command."""
        return any(str(folder) in output for folder in self.readable)


def shortcut_for(toolchain: Toolchain, project: Project, cache: CompilerCache | None) -> Shortcut:
    cached, found = toolchain.language.cached, None
    if cache and cached == "headers" and len(project.sources) == 1:
        found = _with_headers(toolchain, project, cache)
    elif cache and cached == "classes":
        found = _with_classes(toolchain, cache)
    elif cache and cached == "packages":
        found = _with_packages(toolchain, cache)
    return found or Shortcut(toolchain.quick_flags)


def prepare_shortcuts(toolchain: Toolchain, cache: CompilerCache) -> None:
    """Begins to make what even a first submission should not have to do without."""
    if toolchain.language.cached == "packages":
        _with_packages(toolchain, cache)


def _with_headers(toolchain: Toolchain, project: Project, cache: CompilerCache) -> Shortcut | None:
    [name] = project.sources
    source = project.files[name].decode()
    leading = includes.leading_includes(source)
    headers = includes.headers_to_precompile(leading)
    if not headers:
        return None
    text = "".join(f"#include <{header}>\n" for header in sorted(headers))
    product = f"{HEADER}.gch"

    def command(folder: Path) -> list[str]:
        # The submissions' own flags, for GCC ignores a header that was made with others.
        header = ("-c", "-x", "c++-header", str(folder / HEADER))
        words = toolchain.compile_command(header)
        words[words.index("-o") + 1] = product
        return words

    key = (" ".join([toolchain.language.id, *toolchain.extra_flags]), headers)
    entry = cache.best_for(Recipe(key, toolchain, {HEADER: text.encode()}, command, product))
    if entry is None:
        return None
    return Shortcut(
        (*toolchain.quick_flags, "-include", str(entry.folder / HEADER)),
        (entry.folder,),
        {name: includes.without(source, leading, entry.headers).encode()},
    )


def _with_classes(toolchain: Toolchain, cache: CompilerCache) -> Shortcut | None:
    def command(folder: Path) -> list[str]:
        plain = toolchain.compile_command([str(folder / "Exercise.java")])
        return [*plain, f"-J-XX:ArchiveClassesAtExit={CLASS_ARCHIVE}"]

    key = (toolchain.language.id, frozenset[str]())
    files = {"Exercise.java": JAVA_EXERCISE}
    entry = cache.best_for(Recipe(key, toolchain, files, command, CLASS_ARCHIVE))
    if entry is None:
        return None
    return Shortcut(
        (*toolchain.quick_flags, f"-J-XX:SharedArchiveFile={entry.folder / CLASS_ARCHIVE}"),
        (entry.folder,),
    )


def _with_packages(toolchain: Toolchain, cache: CompilerCache) -> Shortcut | None:
    # Before version 1.20, Go comes with its standard packages compiled.
    if any(toolchain.tool.parent.parent.glob("pkg/*/fmt.a")):
        return None
    script = f'"$0" install -pkgdir "$PWD/{PACKAGE_FOLDER}" $("$0" list -deps {GO_PACKAGES})'
    command = ["/bin/sh", "-c", script, str(toolchain.tool)]
    key = (toolchain.language.id, frozenset[str]())
    recipe = Recipe(key, toolchain, {}, lambda _: command, PACKAGE_FOLDER, wishes_before_making=1)
    entry = cache.best_for(recipe)
    if entry is None:
        return None
    return Shortcut(
        (*toolchain.quick_flags, f"-pkgdir={entry.folder / PACKAGE_FOLDER}"),
        (entry.folder,),
        flags_come_first=True,
        same_errors=True,
    )
