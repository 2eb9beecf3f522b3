"""Which tests run by default, and which of them share a process."""

import re

from xdist.scheduler import LoadScopeScheduling

# Only with --thorough. Each is slow, and is a variant of a test that always runs or covers a part
# that seldom changes. Without them, CI stays under a quarter of an hour on two cores.
THOROUGH = re.compile(
    "|".join(
        [
            r"api/imported/test_export.py::.*imported_and_plain",
            r"api/test_schemathesis.py::.*student",
            r"api/test_trials.py::.*separate_worker",
            r"cli/test_backups.py::.*into_another",
            r"cli/test_demo.py",
            r"cli/test_serve.py::(?!.*(loopback|is_private))",
            r"cli/test_users.py::(?!test_add_token)",
            r"explain/code_hints/test_run_hints.py",
            r"problem_folders/test_mistakes.py",
            r"web/test_student_browser.py::(?!test_from_login)",
            r"judge/test_examples.py::.*wrong_answer/.*\.java",
            r"judge/test_shortcuts.py::.*(javac|is_bounded)",
            r"setup/test_installed.py::test_it_judges",
            r"setup/test_serve_script.py",
            r"web/test_behind_proxy.py",
            r"web/teach_problems/test_in_chromium.py",
            r"web/test_teach_course_unfinished.py",
            r"worker/test_giving_way.py",
            r"worker/test_restarts.py::.*(without_workers|pruned)",
        ]
    )
)
# The tests of each of these folders share servers, which would otherwise start in every process.
SHARING = re.compile(r"tests/(api/imported|api|web|client)/")


class BySharedServers(LoadScopeScheduling):
    def _split_scope(self, nodeid):
        folder = SHARING.match(nodeid)
        return folder[0] if folder else nodeid.partition("::")[0]
