import re

from app.bundled import PACKAGE_DIR
from app.domain.permissions import ANYWHERE, IN_OWN_COURSE, CourseRole, Permission


def test_every_role_has_a_row():
    assert IN_OWN_COURSE.keys() == ANYWHERE.keys() == set(CourseRole)


def test_every_permission_is_asked_for_and_none_is_another_s_alias():
    files = [*PACKAGE_DIR.rglob("*.py"), *PACKAGE_DIR.rglob("*.html")]
    asked = {
        name for file in files for name in re.findall(r"\bPermission\.([A-Z_]+)", file.read_text())
    }
    assert asked == {each.name for each in Permission} == Permission.__members__.keys()
