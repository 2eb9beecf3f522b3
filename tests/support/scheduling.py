"""Which tests share a process, and in which order the groups start."""

import re
from collections import Counter

from xdist.scheduler import LoadScopeScheduling

# The tests of each of these folders share servers, which would otherwise start in every process.
SHARING = re.compile(r"tests/(api/imported|api|web|client)/")


def group_of(nodeid):
    """The folder or file whose tests run in one process."""
    folder = SHARING.match(nodeid)
    return folder[0] if folder else nodeid.partition("::")[0]


def put_long_groups_first(items):
    """Sorts the groups so that no process is left with a long one at the end of the run.

    First come whole folders, then files with a slow test, then the rest, each by number of tests.
    """
    sizes = Counter(group_of(each.nodeid) for each in items)
    slow = {group_of(each.nodeid) for each in items if each.get_closest_marker("slow")}

    def rank(item):
        group = group_of(item.nodeid)
        return not SHARING.match(group), group not in slow, -sizes[group], group

    items.sort(key=rank)


class BySharedServers(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        return group_of(nodeid)
