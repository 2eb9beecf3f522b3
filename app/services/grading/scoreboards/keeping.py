"""Keeps the standings of the contests that are being watched, in this process.

Standings are always checked against the database, so servers need not tell each other anything.
A check is shared by all who asked before it began, and for a second by a crowd.
"""

import threading
import time
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from functools import lru_cache

from app.db.database import Database
from app.domain.permissions import Actor, Permission
from app.services.core import installation_secrets
from app.services.grading import assignments
from app.services.grading.scoreboards import standings
from app.services.grading.scoreboards.standings import Standings

SHARED_SECONDS = 1
# For a crowd, checking takes at most one part in so many of the time, however large the contest.
SHARE = 5
# A crowd is more than so many students among the last readers, within so many seconds.
CROWD, LAST_READERS, CROWD_SECONDS = 10, 30, 10
MOST_KEPT = 32

alias_secret = lru_cache(maxsize=4)(installation_secrets.alias_secret)


@dataclass
class _Kept:
    standings: Standings
    # By time.monotonic: when the check began, and until when it may be shared.
    checked_at: float = 0
    shared_until: float = 0
    readers: deque[tuple[float, int]] = field(default_factory=lambda: deque(maxlen=LAST_READERS))

    def has_crowd_with(self, user_id: int, moment: float) -> bool:
        self.readers.append((moment, user_id))
        return len({each for at, each in self.readers if at > moment - CROWD_SECONDS}) > CROWD


# One for all contests: checks that ran side by side would only take more from other requests.
_lock = threading.Lock()
_kept: OrderedDict[tuple[Database, str, str], _Kept] = OrderedDict()


def current(
    database: Database, actor: Actor, slug: str, asked_at: float, *, may_lag: bool = False
) -> Standings:
    """As of `asked_at` or later, by time.monotonic. The caller checks who may read them."""
    key, secret = (database, actor.course, slug), alias_secret(database)
    with _lock:
        kept, began = _kept.get(key), time.monotonic()
        if kept and not actor.may(Permission.VIEW_GRADES):
            may_lag |= kept.has_crowd_with(actor.id, began)
        if kept and asked_at < (kept.shared_until if may_lag else kept.checked_at):
            return kept.standings
        work_began = time.thread_time()
        with database.read() as session:
            contest = assignments.find(session, actor, slug)
            found = standings.work_out(session, contest, secret, kept.standings if kept else None)
        kept = _kept[key] = kept or _Kept(found)
        kept.standings, kept.checked_at = found, began
        kept.shared_until = began + max(SHARED_SECONDS, SHARE * (time.thread_time() - work_began))
        _kept.move_to_end(key)
        if len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
        return found
