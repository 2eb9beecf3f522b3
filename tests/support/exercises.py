"""One function exercise in each language: `add` returns the sum of two numbers.

Every driver says `hush`, which no student may read. In each `broken` and `crashing` text the fault
is on line 2.
"""

from dataclasses import dataclass

SECRET = "hush"


@dataclass(frozen=True)
class Exercise:
    before: str
    after: str
    right: str
    broken: str
    crashing: str = ""

    @property
    def misnamed(self):
        return self.right.replace("add", "plus")

    def texts(self, starter):
        return {"starter": starter, "before": self.before, "after": self.after}


C = Exercise(
    "#include <stdio.h>\n#include <assert.h>\n/* hush */\n",
    'int main(void) {\n  int a, b; /* hush */\n  assert(scanf("%d %d", &a, &b) == 2 && "hush");\n'
    '  printf("%d\\n", add(a, b)); /* hush */\n}\n',
    "int add(int a, int b) { return a + b; }",
    "int add(int a, int b) {\n  return a + oops;\n}",
    "int add(int a, int b) {\n  return *(volatile int *)0;\n}",
)
PYTHON = Exercise(
    "import sys  # hush\n\n",
    "a, b = map(int, input().split())  # hush\nprint(add(a, b))  # hush\n",
    "def add(a, b):\n    return a + b\n",
    "def add(a, b):\n    return a + oops oops\n",
    "def add(a, b):\n    return a // 0\n",
)
EXERCISES = {
    "c": C,
    "cpp": C,
    "python": PYTHON,
    "pypy": PYTHON,
    "java": Exercise(
        "import java.util.*; // hush\n\n",
        "class Runner {\n  public static void main(String[] x) {\n"
        "    Scanner in = new Scanner(System.in);\n"
        "    System.out.println(Solution.add(in.nextInt(), in.nextInt())); // hush\n  }\n}\n",
        "public class Solution { static int add(int a, int b) { return a + b; }\n"
        "public static void main(String[] x) {} }",
        "class Solution {\n  static int add(int a, int b) { return oops; }\n}",
        "class Solution {\n  static int add(int a, int b) { return a / (b - b); }\n}",
    ),
    "javascript": Exercise(
        "const fs = require('fs'); // hush\n\n",
        "const [a, b] = fs.readFileSync(0, 'utf8').split(' ').map(Number);\n"
        "console.log(String(add(a, b))); // hush\n",
        "function add(a, b) { return a + b; }",
        "function add(a, b) {\n  return oops oops;\n}",
        "function add(a, b) {\n  return null.x;\n}",
    ),
    "go": Exercise(
        "package main // hush\n\n",
        'func main() {\n\tprintln(add(20, 22)) // hush\n\tos.Stdout.WriteString("42")\n}\n',
        'import "os"\nfunc add(a, b int) int { return a + b }',
        'import "os"\nfunc add(a, b int) int { return oops }',
        'import "os"\nfunc add(a, b int) int { return []int{}[a] }',
    ),
    "rust": Exercise(
        "// hush\n\n",
        'fn main() {\n    println!("{}", add(20, 22)); // hush\n}\n',
        "fn add(a: usize, b: usize) -> usize { a + b }",
        "fn add(a: usize, b: usize) -> usize {\n    oops\n}",
        "fn add(a: usize, b: usize) -> usize {\n    vec![b][a]\n}",
    ),
    "ruby": Exercise(
        "# hush hush\n\n",
        "puts add(20, 22) # hush\n",
        "def add(a, b) = a + b",
        "def add(a, b)\n  oops )\nend",
        "def add(a, b)\n  a / 0\nend",
    ),
    "php": Exercise(
        "<?php // hush\n\n",
        "echo add(20, 22); // hush\n",
        "function add($a, $b) { return $a + $b; }",
        "function add($a, $b) {\n  return oops oops;\n}",
        "function add($a, $b) {\n  return $a % 0;\n}",
    ),
    "pascal": Exercise(
        "program Sum; { hush }\n\n",
        "begin\n  WriteLn(add(20, 22)) { hush }\nend.\n",
        "function add(a, b: LongInt): LongInt;\nbegin add := a + b end;",
        "function add(a, b: LongInt): LongInt;\nbegin add := oops end;",
        "function add(a, b: LongInt): LongInt;\nbegin add := a div (b - 22) end;",
    ),
    "csharp": Exercise(
        "using System; // hush\nclass Sum {\n",
        "  static void Main() { Console.WriteLine(add(20, 22)); } // hush\n}\n",
        "static int add(int a, int b) { return a + b; }",
        "static int add(int a, int b) {\n  return oops;\n}",
    ),
    "haskell": Exercise(
        "-- hush hush\n\n",
        'main = print (add 20 (22 :: Int) + length (drop 4 "hush"))\n',
        "add a b = a + b",
        "add a b =\n  oops",
        'add a b =\n  error "no" `asTypeOf` b',
    ),
    "kotlin": Exercise(
        "// hush hush\n\n",
        "fun main() {\n    println(add(20, 22)) // hush\n}\n",
        "fun add(a: Int, b: Int) = a + b",
        "fun add(a: Int, b: Int): Int =\n    oops",
        "fun add(a: Int, b: Int) =\n    a / (b - 22)",
    ),
}
