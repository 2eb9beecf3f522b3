"""Finds assignments that are the same work for different sections, so that it counts once.

A student has both after a move, or through an extension. Two are counterparts on a problem if:

- Both have it, and no section has both.
- They have the same problems, or they run at the same time.
- Of the other's sections' assignments with that problem, each is due nearest to the other. That
  pairs homework with homework, and not with an exam that sets the problem again.

Both still count for a student who was in both sections at once.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from app.db.models.assignments import Assignment
from app.services.courses.enrolment import Member


class Counterparts:
    def __init__(self, course: Sequence[Assignment]) -> None:
        self._audiences = {each: {entry.section for entry in each.sections} for each in course}
        having: defaultdict[int, list[Assignment]] = defaultdict(list)
        for assignment in course:
            for entry in assignment.problems if assignment.sections else ():
                having[entry.problem_id].append(assignment)
        self._pairs: defaultdict[Assignment, list[tuple[Assignment, int]]] = defaultdict(list)
        for problem_id, assignments in having.items():
            for one, other in combinations(assignments, 2):
                if self._are_paired(one, other, assignments):
                    self._pairs[one].append((other, problem_id))
                    self._pairs[other].append((one, problem_id))

    def of(self, assignment: Assignment) -> list[tuple[Assignment, int]]:
        """Each counterpart, with the id of a problem that they share."""
        return self._pairs.get(assignment, [])

    def both_count(self, *held: tuple[Assignment, Member]) -> bool:
        audiences = [self._audiences[assignment] for assignment, _ in held]
        return any(
            member.seat
            and not member.moved
            and all(member.seat.sections & each for each in audiences)
            for _, member in held
        )

    def _are_paired(self, one: Assignment, other: Assignment, rivals: list[Assignment]) -> bool:
        problems = [{entry.problem_id for entry in each.problems} for each in (one, other)]
        overlap = one.opens_at <= other.closes_at and other.opens_at <= one.closes_at
        return (
            not self._audiences[one] & self._audiences[other]
            and (problems[0] == problems[1] or overlap)
            and self._is_nearest(one, other, rivals)
            and self._is_nearest(other, one, rivals)
        )

    def _is_nearest(self, one: Assignment, to: Assignment, rivals: list[Assignment]) -> bool:
        beside = [each for each in rivals if self._audiences[each] & self._audiences[one]]
        return one is min(beside, key=lambda each: (abs(each.due_at - to.due_at), each.id))


def standing(assignment: Assignment, member: Member) -> tuple[bool, float, int]:
    """Breaks a tie between counterparts: their section's counts, then the first to close."""
    return (
        bool(member.seat) and not member.moved,
        -member.window.closes_at.timestamp(),
        -assignment.id,
    )
