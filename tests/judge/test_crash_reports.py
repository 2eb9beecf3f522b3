"""A verdict follows what a program did, in whichever thread, and not the words that it printed."""

import pytest

from app.domain.limits import MIB, Limits
from app.judge.failures import diagnose
from app.languages.catalog import all_languages
from app.sandbox import RunResult
from tests.support.judging import LIMITS, make_task

ROOMY = Limits(time_ms=5000, memory_mb=256, output_kb=64)
# Each program does the deed that its input names. A deed has a verdict, and words of the message.
FRAMES = {
    "java": """public class Main {
        static int down(int n) { return down(n + 1) + 1; }
        static void apart(Runnable work) { new Thread(null, work, "deep", 1 << 20).start(); }
        public static void main(String[] a) throws Exception {
            int n = System.in.read() - 'a';
            DEEDS
        }
    }""",
    "python": """import _thread, sys, threading, time, traceback
def apart(work): threading.Thread(target=work).start()
def say(text): print(text, file=sys.stderr)
def fail(error): raise error
def ping(): pong()
def pong(): ping()
n = ord(input()) - ord('a')
DEEDS
""",
    "javascript": """const { Worker } = require("worker_threads");
        const n = require("fs").readFileSync(0)[0] - 97;
        DEEDS""",
    "go": """package main
        import "os"
        import "runtime/debug"
        func down(n int) int { return down(n+1) + 1 }
        func main() {
            read := []byte{0}; os.Stdin.Read(read); n := int(read[0]) - 97
            DEEDS
        }""",
    "rust": """#![allow(warnings)]
        use std::{io::Read, ptr::read_volatile, thread};
        fn down(n: &u8) -> u8 { let m = *n; down(&m) + unsafe { read_volatile(n) } }
        fn main() {
            let n = std::io::stdin().bytes().next().unwrap().unwrap() - 97;
            let apart = thread::Builder::new().stack_size(1 << 20);
            let none: Vec<u8> = vec![];
            DEEDS
        }""",
    "c": """#include <pthread.h>
        #include <stdio.h>
        void *down(void *p) { void *volatile x = p; down((void *)&x); return x; }
        void *poke(void *p) { *(volatile int *)p = 1; return p; }
        void *overrun(void *p) { char a[8]; for (volatile char *c = a;; c++) *c = *c; }
        void apart(void *(*work)(void *)) {
            pthread_t thread; pthread_attr_t size;
            pthread_attr_init(&size); pthread_attr_setstacksize(&size, 1 << 20);
            pthread_create(&thread, &size, work, 0); pthread_join(thread, 0);
        }
        int main() { int n = getchar() - 'a'; DEEDS }""",
}
FRAMES["pypy"] = FRAMES["python"]
PYTHON = [
    ("apart(lambda: [][0])", "RE", "thread of the program stopped with an error: IndexError"),
    ("apart(lambda: [0] * 10**11)", "MLE", "asked for more"),
    ("apart(ping)", "RE", "RecursionError"),
    ("apart(lambda: [print(42), 1 / 0])", "AC", ""),
    ("say('Exception in thread one')", "WA", ""),
    ("say('MemoryError'); 1 / 0", "RE", "ZeroDivisionError"),
    ("print('MemoryError'); sys.exit('MemoryError')", "RE", "code 1"),
    ("fail(ValueError('first\\nMemoryError'))", "RE", "ValueError"),
    ("fail(MemoryError('too many'))", "RE", "MemoryError"),
    ("[0] * 2**62", "MLE", "asked for more"),
]
DEEDS = {
    "python": [
        *PYTHON,
        ("_thread.start_new_thread(lambda: [][0], ()); time.sleep(0.5)", "RE", "IndexError"),
        ("sys.setrecursionlimit(20000); threading.stack_size(1 << 26); apart(ping)", "RE", "Recur"),
    ],
    "pypy": PYTHON,
    "java": [
        ("apart(() -> a[1].length());", "RE", "ArrayIndexOutOfBounds"),
        ("apart(() -> down(0));", "MLE", "stack"),
        ("apart(() -> System.out.println(new long[1 << 29]));", "MLE", "asked for more"),
        ("apart(() -> { System.out.println(42); down(0); });", "AC", ""),
        ("try { a[1] = null; } catch (Exception e) { e.printStackTrace(); }", "WA", ""),
        (
            "apart(() -> { try { down(0); } catch (Error e) "
            "{ e.printStackTrace(); System.exit(1); } });",
            "MLE",
            "stack",
        ),
        (
            "apart(() -> { try { down(0); } catch (Error e) "
            "{ e.printStackTrace(); } a[1] = null; });",
            "RE",
            "ArrayIndexOutOfBounds",
        ),
        ('throw new Error("java.lang.StackOverflowError");', "RE", "java.lang.Error"),
        ("throw new OutOfMemoryError();", "RE", "OutOfMemoryError"),
        (
            'System.err.println("Terminating due to java.lang.OutOfMemoryError"); System.exit(1);',
            "RE",
            "",
        ),
        ('System.out.println("java.lang.OutOfMemoryError"); System.exit(3);', "RE", "code 3"),
        ('System.err.println("Exception in thread \\"one\\" here");', "WA", ""),
    ],
    "javascript": [
        ('new Worker("null.x", { eval: true });', "RE", "TypeError"),
        ('new Worker("(function f() { f(); })()", { eval: true });', "MLE", "stack"),
        ("new ArrayBuffer(1e15);", "MLE", "asked for more"),
        ('"a".repeat(2e8).split("");', "MLE", ""),
        ('console.error("allocation failed"); null.x;', "RE", "TypeError"),
        ('throw new Error("Maximum call stack size exceeded");', "RE", "Error"),
        ('console.error("FATAL ERROR: JavaScript heap out of memory"); process.exit(1);', "RE", ""),
    ],
    "go": [
        ("go func() { read[n+1] = 0 }(); select {}", "RE", "index out of range"),
        ("debug.SetMaxStack(1 << 20); go down(0); select {}", "MLE", "stack"),
        ("println(make([]byte, n<<40))", "MLE", "asked for more"),
        ('println("fatal error: out of memory"); panic("late")', "RE", "late"),
        ('panic("fatal error: out of memory")', "RE", "out of memory"),
        ('println("goroutine stack exceeds"); os.Exit(2)', "RE", "code 2"),
    ],
    "rust": [
        ("apart.spawn(move || none[1]).unwrap().join(); return;", "RE", "out of bounds"),
        ("apart.spawn(move || none[1]).unwrap().join().unwrap(); return;", "RE", "out of bounds"),
        ("apart.spawn(|| down(&0)).unwrap().join(); return;", "MLE", "stack"),
        ('apart.spawn(|| { println!("42"); panic!() }).unwrap().join(); return;', "AC", ""),
        ("std::panic::catch_unwind(|| none[1]);", "WA", ""),
        ('panic!("memory allocation of 9 bytes failed");', "RE", "panicked"),
        ("eprintln!(\"thread 'main' has overflowed its stack\"); std::process::abort();", "RE", ""),
    ],
    "c": [
        ("apart(down);", "MLE", "stack"),
        ("apart(poke);", "RE", "null pointer"),
        ("apart(overrun);", "RE", "segmentation fault"),
    ],
}


@pytest.mark.parametrize("language", DEEDS)
def test_the_verdict_follows_the_deed(bench, language):
    deeds = DEEDS[language]
    form = "if n == {}: {}" if language in ("python", "pypy") else "if (n == {}) {{ {} }}"
    branches = "\n".join(form.format(n, code) for n, (code, _, _) in enumerate(deeds))
    task = make_task([(chr(ord("a") + n), "42") for n in range(len(deeds))], ROOMY)
    judgement = bench.judge(language, FRAMES[language].replace("DEEDS", branches), task)
    assert judgement.cases, judgement.compile_output
    surprises = [
        (code, case.verdict, case.message, case.stderr[:600])
        for (code, verdict, words), case in zip(deeds, judgement.cases, strict=True)
        if case.verdict != verdict or words not in str(case.message)
    ]
    assert not surprises


@pytest.mark.parametrize(
    ("language", "source", "verdict"),
    [
        ("c", "#error relocation truncated to fit: R_X86_64_PC32", "CE"),
        ("c", "int main() { failed to convert GOTPCREL; }", "CE"),
        ("c", "char a[3LL << 30], b[3LL << 30]; int main() { return a[1] + b[1]; }", "MLE"),
        ("go", 'package main\nvar n int = "too much data"', "CE"),
        ("go", "package main\nvar a [1<<33]int\nfunc main() { a[1] = 1 }", "MLE"),
        (
            "go",
            "package main\nvar a, b, c [2e8]int\nfunc main() { a[1], b[1], c[1] = 1, 2, 3 }",
            "MLE",
        ),
        ("rust", 'compile_error!("relocation truncated to fit");', "CE"),
        (
            "rust",
            'std::arch::global_asm!(".comm A, 3 << 30; .comm B, 3 << 30");'
            'extern "C" { static A: u8; static B: u8; }'
            'fn main() { unsafe { println!("{}", A + B) } }',
            "MLE",
        ),
    ],
)
def test_only_the_linker_says_that_globals_are_too_large(bench, language, source, verdict):
    judgement = bench.judge(language, source)
    assert judgement.verdict == verdict, judgement.compile_output


@pytest.mark.parametrize("language", ["python", "java", "javascript", "go", "rust"])
def test_a_flood_of_half_reports_is_no_report(language):
    starts = b'Exception in thread "a" b  File "' + b"thread 'a' panicked at "
    run = RunResult(None, 0, 0, 1, 1, 1, False, False, False, b"", starts * (MIB // len(starts)))
    assert diagnose(run, all_languages()[language], LIMITS) is None
