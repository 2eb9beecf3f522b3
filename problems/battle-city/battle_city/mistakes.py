"""The mistakes that students make, what to tell them, and the models that recognise each."""

from functools import partial

from app.domain.wording import Wording
from app.problems.authoring import Mistake, Model

from .exposing import countless_routes, crowded_queues, forks, long_routes, misleading
from .large_maps import INFINITIES, QUEUE_SIZES, every_route, fixed_queue, small_infinity
from .solver import UNREACHABLE
from .variants import SINGLES, several_mistakes

MISTAKES = (
    Mistake(
        "bricks-cost-one",
        Wording(
            "Your program seems to drive through a brick wall as fast as over an empty cell. "
            "Shooting takes a turn too.",
            "你的程序似乎把穿过砖墙算得和走空地一样快。射击也要花一个回合。",
        ),
    ),
    Mistake(
        "bricks-cost-three",
        Wording(
            "Your program seems to count one turn too many for each brick wall on the way. "
            "Is something counted twice?",
            "你的程序似乎每经过一堵砖墙就多算一个回合。是不是有什么被重复计算了？",
        ),
    ),
    Mistake(
        "bricks-block",
        Wording(
            "Your program seems never to go through a brick wall. The tank can shoot one away.",
            "你的程序似乎从不穿过砖墙。其实坦克可以把砖墙打掉。",
        ),
    ),
    Mistake(
        "rivers-crossed",
        Wording(
            "Your program seems to let the tank cross rivers. Shots fly over a river, "
            "but the tank can never enter one.",
            "你的程序似乎允许坦克过河。炮弹能飞过河流，但坦克不能进入。",
        ),
    ),
    Mistake(
        "steel-passed",
        Wording(
            "Your program seems to let the tank get through steel walls. No shot can break steel.",
            "你的程序似乎允许坦克穿过钢墙。钢墙是打不掉的。",
        ),
    ),
    Mistake(
        "diagonal-moves",
        Wording(
            "Your program seems to let the tank move diagonally. "
            "It can only go up, down, left or right.",
            "你的程序似乎允许坦克斜着走。坦克只能向上、下、左、右移动。",
        ),
    ),
    Mistake(
        "answer-off-by-one",
        Wording(
            "Your count of turns seems to be off by one on every route. "
            "Check how you count the start and the last move.",
            "你的程序似乎把每条路线的回合数都算差了 1。请检查起点和最后一步是怎么计数的。",
        ),
    ),
    Mistake(
        "unreachable-not-minus-one",
        Wording(
            "When it finds no route to the target, your program seems to print something other "
            "than -1.",
            "找不到通往目标的路线时，你的程序输出的似乎不是 -1。",
        ),
    ),
    Mistake(
        "target-never-reached",
        Wording(
            "Your program seems to print -1 for every map. Trace it on a map where the target is "
            "beside the tank: may the tank enter that cell, and does your program notice?",
            "你的程序似乎对每张地图都输出 -1。请用一张目标紧挨着坦克的地图跟踪一下："
            "坦克能进入那一格吗？程序发现它到达了吗？",
        ),
    ),
    Mistake(
        "corner-marked",
        Wording(
            "Your program seems never to enter the top left cell. "
            "Check which cell you mark as visited before the search begins.",
            "你的程序似乎从不进入左上角的格子。请检查搜索开始前被标记为已访问的是哪一格。",
        ),
        misleading(SINGLES["corner-marked"]),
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
            "Your program seems to let the tank drive outside the map, where your array is blank "
            "or still holds an earlier map. Check your bounds test.",
            "你的程序似乎会让坦克开到地图外面，而数组的那些位置是空的，或者还留着之前的地图。"
            "请检查边界判断。",
        ),
        misleading(SINGLES["leaves-the-map"], after_a_larger_map=True),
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
            "Your tank seems to leave the map on one side and come back on the other. "
            "In Python, index -1 is no error: it means the last item.",
            "你的坦克似乎会从地图的一边出去，再从另一边回来。"
            "在 Python 里，下标 -1 不会报错，而是表示最后一个元素。",
        ),
    ),
    Mistake(
        "first-arrival-wins",
        Wording(
            "Your program seems to take the first route that reaches a cell for the quickest. "
            "With brick walls, the route of fewest moves may not take the fewest turns.",
            "你的程序似乎把最先到达某个格子的路线当成了最快的。"
            "有砖墙时，移动次数最少的路线不一定回合数最少。",
        ),
        forks,
    ),
    Mistake(
        "deque-settles-early",
        Wording(
            "Your program seems to try every empty cell before any brick wall, as if moving were "
            "free. A long way around can take more turns than shooting through.",
            "你的程序似乎总是先走完空地才考虑砖墙，好像移动不花时间一样。"
            "绕远路可能比打穿砖墙更费回合。",
        ),
        misleading(SINGLES["deque-settles-early"]),
    ),
    Mistake(
        "depth-first-never-revisits",
        Wording(
            "Your program seems to follow one route as far as it goes, and never to reconsider a "
            "cell it has visited. A quicker route through that cell is then missed.",
            "你的程序似乎沿着一条路一直走到底，访问过的格子就不再考虑，"
            "于是漏掉了经过这些格子的更快路线。",
        ),
    ),
    Mistake(
        "priority-reversed",
        Wording(
            "Your program seems always to go on from the cell that took the most turns. "
            "Check which entry your priority queue hands out first.",
            "你的程序似乎总是从回合数最多的格子继续搜索。请检查优先队列最先取出的是哪个元素。",
        ),
    ),
    Mistake(
        "brick-overwritten",
        Wording(
            "Your program seems to erase a brick wall from the map while it tries one route, "
            "so that another route passes there without shooting.",
            "你的程序似乎在尝试一条路线时就把砖墙从地图上抹掉了，结果别的路线不用射击也能通过。",
        ),
        misleading(SINGLES["brick-overwritten"]),
    ),
    Mistake(
        "state-not-reset",
        Wording(
            "Something from one map seems to carry over to the next. "
            "Check that your marks, queue and answer start afresh for each map.",
            "上一张地图的数据似乎影响了下一张。请检查访问标记、队列和答案是否每张地图都重新初始化。",
        ),
    ),
    Mistake(
        "infinity-too-small",
        Wording(
            "Your program seems to go wrong only when the best route is very long. "
            "Is the number that you use for infinity larger than every possible answer?",
            "你的程序似乎只在最优路线很长时出错。你用来表示“无穷大”的数，比所有可能的答案都大吗？",
        ),
        long_routes,
    ),
    Mistake(
        "queue-too-small",
        Wording(
            "Your queue seems to run out of room on large maps. "
            "How many times can one cell be put into it?",
            "你的队列在大地图上似乎不够用了。想一想，同一个格子可能入队多少次？",
        ),
        crowded_queues,
    ),
    Mistake(
        "every-route-tried",
        Wording(
            "Your program seems to try every possible route. "
            "Even a map of 10 by 10 has far too many for that.",
            "你的程序似乎在枚举所有可能的路线。即使只是 10×10 的地图，路线也多得枚举不完。",
        ),
        countless_routes,
    ),
)

MODELS = (
    *(
        Model(frozenset({code}), program.answers)
        for code, programs in SINGLES.items()
        for program in programs
    ),
    *(
        Model(frozenset({"infinity-too-small"}), partial(small_infinity, infinity))
        for infinity in INFINITIES
    ),
    *(Model(frozenset({"queue-too-small"}), partial(fixed_queue, size)) for size in QUEUE_SIZES),
    Model(frozenset({"target-never-reached"}), lambda maps: (UNREACHABLE for _ in maps)),
    Model(frozenset({"every-route-tried"}), every_route),
    *(Model(codes, program.answers) for codes, program in several_mistakes()),
)
