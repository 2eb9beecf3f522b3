"""Times the similarity report on a generated class, and shows how planted copies rank.

python -m benchmarks.similarity [--students 300] [--versions 1] [--seed 1]
"""

import argparse
import resource
from functools import partial
from itertools import combinations
from random import Random

from app.children import call_once
from app.services.reports.similarity import DEFAULT_THRESHOLD, MAX_SECONDS
from app.similarity.ranking import rank
from app.similarity.sources import Source
from benchmarks.generated_class import disguised, solution, written

# The size of each group of copiers, and how many idle statements each copy gains.
GROUPS = [(2, 0)] * 3 + [(2, 3)] * 3 + [(2, 6)] * 3 + [(2, 12)] * 3 + [(5, 3), (10, 3)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--versions", type=int, default=1, help="sources of each student")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = Random(options.seed)
    programs = [solution(rng) for _ in range(options.students)]
    texts = [written(parts, rng) for parts in programs]
    planted: dict[frozenset[int], tuple[int, int]] = {}
    first = 0
    for size, insertions in GROUPS:
        for copier in range(first + 1, first + size):
            texts[copier] = disguised(programs[first], rng, insertions)
            programs[copier] = programs[first]
        group = range(first, first + size)
        planted |= {frozenset(pair): (size, insertions) for pair in combinations(group, 2)}
        first += size
    sources = []
    for author, text in enumerate(texts):
        drafts = [disguised(programs[author], rng, 12) for _ in range(options.versions - 1)]
        for version, each in enumerate([text, *drafts]):
            sources.append(
                Source(f"{author}.{version}", author, "cpp", (("a.cpp", each.encode()),))
            )

    pairs = call_once(partial(rank, sources), MAX_SECONDS).pairs
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{len(sources)} sources: {used.ru_utime + used.ru_stime:.1f} s of CPU, "
        f"{used.ru_maxrss * 1024 / 10**6:.0f} MB at the peak"
    )
    ranked = [
        (planted.get(frozenset(int(float(key)) for key in (pair.left, pair.right))), place, pair)
        for place, pair in enumerate(pairs, 1)
    ]
    for kind in dict.fromkeys(GROUPS):
        found = [(place, pair.score) for each, place, pair in ranked if each == kind]
        print(
            f"groups of {kind[0]}, {kind[1]} insertions: "
            f"{len(found)} of {list(planted.values()).count(kind)} pairs listed, "
            + (
                f"ranks {found[0][0]}-{found[-1][0]}, scores {found[-1][1]}-{found[0][1]}"
                if found
                else ""
            )
        )
    others = [(place, pair.score) for each, place, pair in ranked if each is None]
    shown = sum(score >= DEFAULT_THRESHOLD for _, score in others)
    print(
        f"other pairs: {shown} score {DEFAULT_THRESHOLD} or more; first (rank, score): {others[:3]}"
    )


if __name__ == "__main__":
    main()
