"""Where the names that beginners use come from."""


def _by_name(names_by_home: dict[str, str]) -> dict[str, str]:
    return {name: home for home, names in names_by_home.items() for name in names.split()}


C_HEADERS = _by_name(
    {
        "stdio.h": "printf scanf puts getchar putchar fgets sscanf sprintf freopen "
        "stdin stdout EOF",
        "string.h": "memset memcpy strlen strcmp strcpy strchr",
        "stdlib.h": "abs malloc calloc free qsort exit atoi system",
        "limits.h": "INT_MAX INT_MIN UINT_MAX LONG_MAX LLONG_MAX LLONG_MIN",
        "math.h": "sqrt fabs pow floor ceil",
    }
)
# In namespace std, in every version of C++.
CPP_HEADERS = _by_name(
    {
        "iostream": "cin cout cerr endl",
        "algorithm": "sort min max swap fill reverse lower_bound upper_bound",
        "queue": "queue priority_queue",
        "deque": "deque",
        "stack": "stack",
        "vector": "vector",
        "string": "string",
        "map": "map",
        "set": "set",
        "utility": "pair make_pair",
    }
)
# In namespace std only from C++11 or later.
NEWER_THAN_CPP98 = frozenset(
    {"next", "prev", "begin", "end", "hash", "size", "data", "empty", "move", "ref", "rank"}
    | {"array", "function", "tuple", "visit", "byte", "gcd", "lcm", "sample", "apply"}
)
# With what to use in their place.
MICROSOFT_NAMES = {
    "scanf_s": "scanf",
    "sscanf_s": "sscanf",
    "printf_s": "printf",
    "sprintf_s": "snprintf",
    "gets_s": "fgets",
    "strcpy_s": "strcpy",
    "strcat_s": "strcat",
    "itoa": "sprintf",
    "_itoa": "sprintf",
    "stricmp": "strcasecmp",
    "_stricmp": "strcasecmp",
    "strlwr": "tolower",
    "strupr": "toupper",
    "getch": "getchar",
    "_getch": "getchar",
    "_tmain": "main",
    "_TCHAR": "char",
    "__max": "max",
    "__min": "min",
}
WINDOWS_HEADERS = frozenset({"conio.h", "windows.h", "stdafx.h", "pch.h", "tchar.h", "process.h"})
OBSOLETE_HEADERS = frozenset({"iostream.h", "fstream.h", "iomanip.h"})
JAVA_PACKAGES = _by_name(
    {
        "java.util": "Scanner Arrays List ArrayList LinkedList Queue Deque ArrayDeque "
        "PriorityQueue Stack Map HashMap TreeMap Set HashSet TreeSet Collections Comparator "
        "StringTokenizer",
        "java.io": "BufferedReader InputStreamReader BufferedInputStream StreamTokenizer "
        "PrintWriter BufferedWriter OutputStreamWriter IOException",
        "java.math": "BigInteger BigDecimal",
    }
)
