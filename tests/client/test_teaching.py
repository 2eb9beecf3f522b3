import csv

import openpyxl

from tests.support.programs import ACCEPTED, SLUG, corridor


def test_uploading_maps(as_instructor, as_student, tmp_path):
    file = tmp_path / "走廊.txt"
    file.write_bytes(corridor(7).replace("\n", "\r\n").encode("utf-16"))

    assert "Only an instructor" in as_student("maps", "upload", SLUG, file).stderr
    assert as_instructor("maps", "upload", SLUG, file, tmp_path / "absent").stdout == ""
    done = as_instructor("maps", "upload", SLUG, file, "--visibility", "open")

    assert done.stdout.endswith("走廊 (open, 1 map): 7\n")
    assert "UTF-16" in done.stderr


def test_from_a_roster_to_grades(as_instructor, server, tmp_path):
    roster, passwords = tmp_path / "roster.csv", tmp_path / "passwords.csv"
    roster.write_bytes("学号,姓名,班级\n007,学生甲,A\n008,=1+1,A\n".encode("gbk"))

    assert (
        "nothing was stored: 2 created"
        in as_instructor("roster", "import", roster, "--dry-run").stderr
    )
    done = as_instructor("roster", "import", roster, "--passwords", passwords)
    first, second = csv.DictReader(passwords.read_text("utf-8-sig").splitlines())
    assert (first["username"], second["name"]) == ("007", "'=1+1")
    assert first["password"] not in done.stdout
    again = as_instructor("roster", "import", roster, "--passwords", passwords)
    assert "File exists" in again.stderr

    login = {"username": "007", "password": first["password"]}
    student = server.client(server.client().post("/login", json=login).json()["token"])
    assignment = {
        "slug": "week-1",
        "title": "Week 1",
        "problems": [SLUG],
        "sections": ["A"],
        "opens_at": "2020-01-01T00:00:00Z",
        "due_at": "2120-01-01T00:00:00Z",
        "closes_at": "2120-01-01T00:00:00Z",
    }
    assert server.admin.post("/assignments", json=assignment).status_code == 201
    student.judged(SLUG, **ACCEPTED)
    server.admin.patch("/users/008", json={"active": False}).raise_for_status()

    assert [line.split() for line in as_instructor("grades", "week-1").stdout.splitlines()] == [
        ["user", "name", "section", SLUG, "total", "notes"],
        ["007", "学生甲", "A", "100", "100"],
        ["008", "=1+1", "A", "0", "0", "deactivated"],
    ]
    assert as_instructor("grades").stdout.split()[3] == "week-1"
    as_instructor("grades", "week-1", "-o", tmp_path / "grades.xlsx")
    assert openpyxl.load_workbook(tmp_path / "grades.xlsx").active["A2"].value == "007"

    for_lms = ("grades", "week-1", "--format", "moodle")
    assert "--output NAME.csv" in as_instructor(*for_lms).stderr
    done = as_instructor(*for_lms, "--match", "id_number", "-o", tmp_path / "moodle.csv")
    assert "useridnumber" in done.stderr and "user name or email: 007, 008." in done.stderr
    assert (tmp_path / "moodle.csv").read_text("utf-8-sig").splitlines() == [
        "ID number,Username,Full name,Week 1",
        "007,007,学生甲,100",
        "008,008,'=1+1,-",
    ]


def test_a_faulty_roster_leaves_no_password_file(as_instructor, tmp_path):
    roster, passwords = tmp_path / "roster.csv", tmp_path / "passwords.xlsx"
    roster.write_text("student id,name\n1,Student 01\n,Student 02\n")

    done = as_instructor("roster", "import", roster, "--passwords", passwords)

    assert (done.returncode, passwords.exists()) == (1, False)
    assert "ow 3" in done.stderr


def test_reissued_passwords_are_printed(as_instructor, server, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("student id\nforgotten\n")
    as_instructor("roster", "import", roster)

    password = as_instructor("roster", "import", roster, "--reissue").stdout.split()[-1]

    login = {"username": "forgotten", "password": password}
    assert server.client().post("/login", json=login).status_code == 201
