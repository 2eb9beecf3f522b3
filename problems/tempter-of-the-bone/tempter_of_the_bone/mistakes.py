"""The mistakes that students make, what to tell them, and the models that recognise each."""

from functools import partial

from app.domain.wording import Wording
from app.problems.authoring import Mistake, Model

from .exposing import (
    after_a_larger_map,
    around_a_wall,
    empty_rooms,
    misleading,
    one_step_out,
    top_to_bottom,
)
from .generators import too_long, wrong_parity
from .imitation import answers
from .slow_programs import missing_cuts, skipped_header
from .variants import SINGLES, several_mistakes

MISTAKES = (
    Mistake(
        "early-arrival-counts",
        Wording(
            "Your program seems to say YES when the dog can only reach the door too early. "
            "It must arrive at second T exactly, without waiting or stepping on a cell twice.",
            "小狗只能提前到达门口时，你的程序似乎也回答 YES。"
            "它必须恰好在第 T 秒到达，不能停留，也不能重复走同一格。",
        ),
    ),
    Mistake(
        "shortest-path-only",
        Wording(
            "Your program seems to say YES only when the shortest way takes exactly T steps. "
            "The dog may also take a longer way to arrive on time.",
            "你的程序似乎只在最短路恰好是 T 步时才回答 YES。小狗也可以绕远路来准时到达。",
        ),
        misleading(
            SINGLES["shortest-path-only"], around_a_wall, SINGLES["distance-cut-reversed"][0]
        ),
    ),
    Mistake(
        "walk-not-checked",
        Wording(
            "Your program seems to say YES whenever T suits the distance to the door, "
            "even if walls leave no such walk.",
            "只要 T 与到门的距离对得上，你的程序似乎就回答 YES，即使墙挡着、根本没有这样的走法。",
        ),
    ),
    Mistake(
        "through-the-door",
        Wording(
            "Your program seems to let the dog walk over the door early and come back to it. "
            "The door, like any cell, can be entered only once.",
            "你的程序似乎允许小狗先经过门，再绕回来。门和其他格子一样，只能进入一次。",
        ),
        misleading(SINGLES["through-the-door"]),
    ),
    Mistake(
        "start-revisited",
        Wording(
            "Your program seems to let the dog step back onto its start. "
            "That cell falls away like any other.",
            "你的程序似乎允许小狗走回起点。起点和其他格子一样，离开后就会塌陷。",
        ),
        misleading(SINGLES["start-revisited"]),
    ),
    Mistake(
        "corner-marked",
        Wording(
            "Your program seems never to enter the top left cell. "
            "Check which cell you mark as visited before the search begins.",
            "你的程序似乎从不进入左上角的格子。请检查搜索开始前被标记为已访问的是哪一格。",
        ),
    ),
    Mistake(
        "diagonal-steps",
        Wording(
            "Your program seems to let the dog step diagonally. "
            "It can only go up, down, left or right.",
            "你的程序似乎允许小狗斜着走。小狗只能向上、下、左、右移动。",
        ),
    ),
    Mistake(
        "time-off-by-one",
        Wording(
            "Your program seems to look for a walk that is one step longer or shorter than T. "
            "Check what time it is when the dog stands on its start.",
            "你的程序找的走法似乎比 T 多一步或少一步。请检查小狗站在起点时算的是第几秒。",
        ),
        one_step_out,
    ),
    Mistake(
        "distance-cut-reversed",
        Wording(
            "Your program seems to give up whenever more time is left than the straight distance "
            "to the door. Check which way round you compare the two.",
            "只要剩余时间比到门的距离多，你的程序似乎就放弃了。请检查比较这两个数时方向有没有写反。",
        ),
        misleading(
            SINGLES["distance-cut-reversed"], around_a_wall, SINGLES["shortest-path-only"][0]
        ),
    ),
    Mistake(
        "distance-cut-too-eager",
        Wording(
            "Your program seems to say NO when T is exactly the distance to the door. "
            "Having no time to spare does not make the dog late.",
            "当 T 恰好等于到门的距离时，你的程序似乎回答 NO。时间刚好够用并不算迟到。",
        ),
    ),
    Mistake(
        "free-cells-cut-too-eager",
        Wording(
            "Your program seems to say NO when the walk needs all or nearly all of the free cells. "
            "Check how you count those cells and compare them with T.",
            "需要走遍（或几乎走遍）所有空格时，你的程序似乎回答 NO。"
            "请检查空格是怎么数的，又是怎么和 T 比较的。",
        ),
    ),
    Mistake(
        "edge-excluded",
        Wording(
            "Your program seems never to enter a row or a column at the edge of the map. "
            "Check the comparisons in your bounds test.",
            "你的程序似乎从不进入地图最边上的某一行或某一列。请检查边界判断里的比较符号。",
        ),
    ),
    Mistake(
        "leaves-the-map",
        Wording(
            "Your program seems to let the dog walk outside the map, where your array is blank "
            "or still holds an earlier map. Check your bounds test.",
            "你的程序似乎会让小狗走到地图外面，而数组的那些位置是空的，或者还留着之前的地图。"
            "请检查边界判断。",
        ),
        misleading(SINGLES["leaves-the-map"], after_a_larger_map),
    ),
    Mistake(
        "rows-and-columns-swapped",
        Wording(
            "Your program seems to mix up the number of rows and the number of columns, "
            "which shows on maps that are not square.",
            "你的程序似乎把行数和列数弄反了，地图不是正方形时就会出错。",
        ),
    ),
    Mistake(
        "negative-index-wraps",
        Wording(
            "Your dog seems to leave the map on one side and come back on the other. "
            "In Python, index -1 is no error: it means the last item.",
            "你的小狗似乎会从地图的一边出去，再从另一边回来。"
            "在 Python 里，下标 -1 不会报错，而是表示最后一个元素。",
        ),
        misleading(SINGLES["negative-index-wraps"]),
    ),
    Mistake(
        "mask-too-narrow",
        Wording(
            "On the largest maps your program seems to take some cells for visited when they are "
            "not. If each cell has one bit, does your integer have enough bits?",
            "在最大的地图上，你的程序似乎把一些没走过的格子当成了走过的。"
            "如果每个格子占一个二进制位，你用的整数位数够吗？",
        ),
        misleading(SINGLES["mask-too-narrow"][:1], top_to_bottom),
    ),
    Mistake(
        "cells-not-unmarked",
        Wording(
            "When your search backs out of a cell, it seems to leave that cell marked, so other "
            "walks cannot use it. Check every way out of your search function.",
            "搜索从一个格子退回来时，似乎没有清除它的访问标记，别的走法就用不了它了。"
            "请检查搜索函数的每一个返回点。",
        ),
        misleading(SINGLES["cells-not-unmarked"]),
    ),
    Mistake(
        "always-no",
        Wording(
            "Your program seems to answer NO to every map. Trace it on a map where one step "
            "reaches the door: does it give up too soon, or not notice that it has arrived?",
            "你的程序似乎对每张地图都回答 NO。请用一张一步就能到门的地图跟踪一下："
            "它是过早放弃了，还是没发现已经到达？",
        ),
    ),
    Mistake(
        "state-not-reset",
        Wording(
            "Something from one map seems to carry over to the next. "
            "Check that your flags, counters and marks start afresh for each map.",
            "上一张地图的数据似乎影响了下一张。请检查标志、计数器和访问标记是否每张地图都重新初始化。",
        ),
    ),
    Mistake(
        "no-cuts",
        Wording(
            "Your program seems to try every walk, even when none could arrive on time. "
            "Some maps can be answered without searching at all.",
            "即使根本不可能准时到达，你的程序似乎也会把所有走法试一遍。有些地图不用搜索就能回答。",
        ),
        empty_rooms(too_long, wrong_parity),
    ),
    Mistake(
        "no-free-cells-cut",
        Wording(
            "Your program seems to search for a long time when T is very large. "
            "How long can a walk be if no cell is entered twice?",
            "T 很大时，你的程序似乎会搜索很久。每个格子只能走一次，那么最多能走多少步？",
        ),
        empty_rooms(too_long),
    ),
    Mistake(
        "no-parity-cut",
        Wording(
            "Your program seems to search for a long time on open maps where no walk has T steps. "
            "List the lengths of all walks to the door on a small map: what do they share?",
            "在不存在 T 步走法的空旷地图上，你的程序似乎会搜索很久。"
            "试着在一张小地图上列出所有走到门的步数，它们有什么共同点？",
        ),
        empty_rooms(wrong_parity),
    ),
    Mistake(
        "header-skipped",
        Wording(
            "After it answers NO without searching, your program seems to lose its place in the "
            "input. Does a `continue` jump over the line that reads the next N, M and T?",
            "不经搜索直接回答 NO 之后，你的程序似乎就读乱了输入。"
            "是不是某个 `continue` 跳过了读取下一组 N、M、T 的语句？",
        ),
    ),
)

_SLOW = {
    "no-cuts": partial(missing_cuts, cuts_parity=False, cuts_free_cells=False),
    "no-free-cells-cut": partial(missing_cuts, cuts_parity=True, cuts_free_cells=False),
    "no-parity-cut": partial(missing_cuts, cuts_parity=False, cuts_free_cells=True),
}

MODELS = (
    *(
        Model(frozenset({code}), partial(answers, program))
        for code, programs in SINGLES.items()
        for program in programs
    ),
    *(Model(frozenset({code}), predict) for code, predict in _SLOW.items()),
    Model(frozenset({"always-no"}), lambda maps: ("NO" for _ in maps)),
    Model(frozenset({"header-skipped"}), skipped_header),
    *(Model(codes, partial(answers, program)) for codes, program in several_mistakes()),
)
