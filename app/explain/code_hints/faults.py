"""The kinds of crash, in words that fit every language. A value is the hint's code."""

from enum import StrEnum

from app.domain.hints import Hint
from app.domain.wording import Wording


class Fault(StrEnum):
    INDEX = "index-out-of-range"
    EMPTY_CONTAINER = "empty-container"
    MISSING_KEY = "missing-key"
    NULL = "null-value"
    BAD_ADDRESS = "invalid-memory-access"
    BAD_FREE = "freed-memory"
    DIVISION = "division-by-zero"
    RECURSION = "deep-recursion"
    RECURSION_LIMIT = "recursion-limit"
    LARGE_LOCAL = "large-local-array"
    INPUT_FORM = "input-format"
    INPUT_END = "input-past-end"
    MISSING_MODULE = "missing-module"
    UNDEFINED_NAME = "undefined-name"
    PYTHON2_NAME = "python2-name"
    ASSERTION = "failed-assertion"
    FILE = "freopen"
    OTHER = "crash"

    def hint(self, line: int | None, detail: str = "") -> Hint:
        return Hint(self.value, WORDINGS[self], line, detail)


WORDINGS = {
    Fault.INDEX: Wording(
        "An index is outside its array or string here. "
        "Check the index before using it, and check that the array is large enough.",
        "这里的下标超出了数组或字符串的范围。请在使用前检查下标，并确认数组足够大。",
    ),
    Fault.EMPTY_CONTAINER: Wording(
        "The program takes an element from an empty queue, stack or list here. "
        "Check first that it is not empty.",
        "程序在这里从空的队列、栈或列表中取元素。请先判断它是否为空。",
    ),
    Fault.MISSING_KEY: Wording(
        "The program looks up a key that is not in the dictionary or set.",
        "程序查找的键不在字典或集合中。",
    ),
    Fault.NULL: Wording(
        "The program uses a value that is not there (null, None or undefined). "
        "Check where it should have been created or returned.",
        "程序使用了一个不存在的值（空指针、null、None 或 undefined）。"
        "请检查它本应在哪里创建或返回。",
    ),
    Fault.BAD_ADDRESS: Wording(
        "The program uses memory that is not its own here. Look for an index far out of range, "
        "an empty container, a pointer that was never set, or a missing & in scanf.",
        "程序在这里访问了不属于它的内存。请检查是否有下标严重越界、容器为空、指针未赋值，"
        "或者 scanf 漏写了 &。",
    ),
    Fault.BAD_FREE: Wording(
        "The program uses or frees memory that is no longer, or never was, allocated to it. "
        "Look for a second free, a pop from an empty container, or a pointer kept too long.",
        "程序使用或释放了已经释放（或从未分配）的内存。请检查是否重复释放、对空容器执行了 pop，"
        "或者使用了已失效的指针。",
    ),
    Fault.DIVISION: Wording(
        "The program divides by zero, or takes a remainder by zero, here.",
        "程序在这里除以了 0，或者对 0 取了余数。",
    ),
    Fault.RECURSION: Wording(
        "The recursion never ends or goes too deep, so the stack overflows. "
        "Check when it stops, and that it cannot come back to the same state again and again.",
        "递归没有终止或者层数太深，导致栈溢出。请检查终止条件，并确认它不会反复回到同一个状态。",
    ),
    Fault.RECURSION_LIMIT: Wording(
        "The recursion went deeper than Python allows. Check that it always stops; "
        "if it really needs this depth, call sys.setrecursionlimit or use a loop.",
        "递归层数超过了 Python 的限制。请确认递归一定会终止；"
        "如果确实需要这么深，可以调用 sys.setrecursionlimit 或改用循环。",
    ),
    Fault.LARGE_LOCAL: Wording(
        "The local arrays of this function are larger than the memory limit. Make them smaller.",
        "这个函数里的局部数组超过了内存限制。请把它们改小。",
    ),
    Fault.INPUT_FORM: Wording(
        "The text that the program read does not have the form that it expects here. "
        "Compare the way it reads with the input format, line by line.",
        "程序读到的内容与这里期望的格式不符。请对照输入格式，逐行检查读入的方式。",
    ),
    Fault.INPUT_END: Wording(
        "The program tries to read more when nothing is left. "
        "Check how much it reads each time, and that it stops where the input ends.",
        "已经没有可读的内容了，程序却还在读。请检查每次读入的数量，并在输入结束时停止。",
    ),
    Fault.MISSING_MODULE: Wording(
        "The judge does not have this module. "
        "Check its spelling, and use only the standard library.",
        "评测机上没有这个模块。请检查拼写，并且只使用标准库。",
    ),
    Fault.UNDEFINED_NAME: Wording(
        "A name is used here before it has a value. "
        "Check its spelling, and where it is assigned or imported.",
        "这里使用了一个还没有定义或赋值的名字。请检查拼写，以及它在哪里赋值或导入。",
    ),
    Fault.PYTHON2_NAME: Wording(
        "raw_input and xrange are from Python 2, and the judge runs Python 3. Use input and range.",
        "raw_input 和 xrange 是 Python 2 的写法，而评测机运行的是 Python 3。"
        "请改用 input 和 range。",
    ),
    Fault.ASSERTION: Wording(
        "The condition of this assert is false on this input.",
        "对于这组输入，这条 assert 的条件不成立。",
    ),
    Fault.FILE: Wording(
        "The program opens a file here, but the judge uses only standard input and standard "
        "output. Remove the file handling before you submit.",
        "程序在这里打开了文件，但评测机只使用标准输入和标准输出。提交前请去掉文件读写。",
    ),
    Fault.OTHER: Wording(
        "The program stops with an error on this input. The report says what went wrong.",
        "程序在这组输入上出错退出了，具体原因见错误报告。",
    ),
}
