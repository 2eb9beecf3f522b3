"""The compiler flags to try on a package's programs, which may be decades old or very new."""

from app.judge.rules import Convention, PackageProgram

Flags = tuple[str, ...]

# For `#include <testlib.h>`.
OWN_HEADERS = ("-idirafter", ".")
# Older compilers' headers included these.
_ONCE_IMPLIED = ("cstdio", "cstdlib", "cstring", "climits", "stdint.h")
_OLD_CPP = ("-fpermissive", "-w", *(f"-include{header}" for header in _ONCE_IMPLIED))
_ONCE_WARNINGS = (
    "implicit-int",
    "implicit-function-declaration",
    "int-conversion",
    "incompatible-pointer-types",
)
# By language id: what is tried, in order, if the language's own flags fail.
FALLBACKS: dict[str, tuple[Flags, ...]] = {
    "c": (
        (
            "-std=gnu99",
            "-fgnu89-inline",
            "-fcommon",
            *(f"-Wno-error={warning}" for warning in _ONCE_WARNINGS),
        ),
    ),
    "cpp": (
        ("-std=gnu++20",),
        ("-std=gnu++11", *_OLD_CPP),
        ("-std=gnu++11", *_OLD_CPP, "-includebits/stdc++.h"),
        ("-std=gnu++98", *_OLD_CPP),
    ),
    "cpp20": (("-std=gnu++23",),),
    "cpp98": (_OLD_CPP,),
}


def flags_to_try(program: PackageProgram) -> list[Flags]:
    if program.language not in FALLBACKS:
        return [()]
    if program.convention is Convention.KATTIS:
        return [OWN_HEADERS]
    # HUSTOJ does not optimise, so a function there can lack its `return` and still work.
    always = (*OWN_HEADERS, "-O0") if program.convention is Convention.HUSTOJ else OWN_HEADERS
    return [(*always, *flags) for flags in ((), *FALLBACKS[program.language])]
