"""Sources, test data, maps and rosters in the encodings that editors save."""

import pytest

from tests.support.api import CASES, finished_judgings, refusal
from tests.support.packages import send_plain, zipped
from tests.support.programs import ACCEPTED, CLASSIC_MAP, SLUG
from tests.support.server import Server

IN_CHINESE = {"Accept-Language": "zh-CN"}
PRINTS_A_WORD = (
    '#include <cstdio>\nint main(){ int a,b; scanf("%d %d",&a,&b);\n puts("剪枝"); return 0;}\n'
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("encodings")) as server:
        assert send_plain(server.admin, "none", {"1.in": "1 2", "1.out": "剪枝"}).is_success
        yield server


def send(client, slug, name, data, route="submissions", headers=None, **fields):
    files = {"file": (name, data)}
    path = f"/problems/{slug}/{route}?wait=true"
    response = client.post(path, files=files, data=fields, headers=headers)
    assert response.status_code == 201, response.text
    return response.json()


def test_the_choice_is_told_and_kept(server):
    """By itself, this word passes for Big5."""
    student, source = server.new_user(), PRINTS_A_WORD.encode("gbk")
    misread = send(student, "none", "a.cpp", source)
    assert misread["verdict"] == "WA"
    assert misread["notes"][0].startswith("a.cpp was read as Big5.")

    right = send(student, "none", "a.cpp", source, headers=IN_CHINESE, encoding="gbk")
    assert (right["verdict"], right["notes"][0][:19]) == ("AC", "a.cpp 按 GB18030 编码读")
    assert student.get(f"/submissions/{right['id']}/source").content == source
    server.admin.post(f"/submissions/{right['id']}/rejudge")
    assert [each["verdict"] for each in finished_judgings(student, right["id"])] == ["AC", "AC"]
    # The file got AC, so it is read the same way again, without the name.
    assert send(student, "none", "a.cpp", source)["verdict"] == "AC"


def test_the_sender_s_language_narrows_the_candidates(server):
    source = "print(1) # Größe der Warteschlange, déjà vu".encode("cp1252")
    assert "Windows-1252" in send(server.admin, "none", "a.py", source)["notes"][0]
    assert "1252" not in send(server.admin, "none", "a.py", source, headers=IN_CHINESE)["notes"][0]


def test_an_upload_may_name_its_encoding(server):
    student, source = server.new_user(), PRINTS_A_WORD.encode("gbk")
    assert send(student, "none", "a.cpp", source, encoding="GBK")["verdict"] == "AC"
    trial = send(student, "none", "a.cpp", source, "trials", encoding="gbk")
    assert trial["stdout"] == "剪枝\n"
    files = {"file": ("a.cpp", source)}
    unknown = student.post("/problems/none/submissions?encoding=klingon", files=files)
    assert refusal(unknown, 422).startswith('There is no encoding "klingon".')


def test_text_in_json_is_decoded_only_once(server):
    body = '{"language": "python", "source": "print(\'剪枝\')"}'.encode("gbk")
    response = server.new_user().post(
        "/problems/none/submissions?wait=true&encoding=gbk", content=body
    )
    assert (response.json()["verdict"], response.json()["notes"]) == ("AC", [])


@pytest.mark.parametrize(("codec", "comment"), [("big5", "成功"), ("cp932", "表"), ("gbk", "状态")])
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"], ids=["plain", "after a UTF-8 mark"])
def test_a_misread_comment_costs_no_verdict(server, codec, comment, start):
    source = ACCEPTED["source"].replace("int main", f"// {comment}\r\nint main").encode(codec)
    assert send(server.new_user(), SLUG, "a.c", start + source)["verdict"] == "AC"


def test_the_answers_of_one_zip_are_read_alike(server):
    """By itself, the list of names would pass for Korean."""
    answers = ["张三 李四", "没有找到符合条件的学生", "这个班级的平均成绩是良好"]
    tests = {f"{number}.in": f"{number}\n" for number in range(3)}
    tests |= {f"{number}.out": text.encode("gbk") for number, text in enumerate(answers)}
    made = send_plain(server.admin, "names", tests).json()
    assert "Converted from GB18030 to UTF-8: 0.out, 1.out, 2.out." in made["notes"]
    source = f"print({answers}[int(input())])"
    assert server.admin.judged("names", language="python", source=source)["verdict"] == "AC"


def test_test_data_may_be_named_and_its_reference_be_in_unicode(server):
    """In GBK, this word is valid UTF-8 too."""
    tests = {"1.in": "1", "1.out": "一".encode("gbk"), "2.in": "2"}
    reference = [("reference", ("a.py", "print('一二'[int(input()) - 1])".encode()))]
    assert send_plain(server.admin, "digits", tests, reference, encoding="gbk").is_success
    more = zipped({"3.in": "3", "3.out": "да".encode("cp1251")})
    added = server.admin.post("/problems/digits/cases?encoding=windows-1251", content=more).json()
    assert added["items"][0]["expected_output"] == "да\n"
    source = "print(['一', '二', 'да'][int(input()) - 1])"
    assert server.admin.judged("digits", language="python", source=source)["verdict"] == "AC"


def test_a_reference_s_encoding_is_told(server):
    reference = [("reference", ("r.py", "print('没有答案')".encode("gbk")))]
    notes = send_plain(server.admin, "told", {"1.in": "1"}, reference).json()["notes"]
    assert notes[0].startswith("r.py was read as GB18030.")
    assert (
        server.admin.judged("told", language="python", source="print('没有答案')")["verdict"]
        == "AC"
    )


def test_maps_and_rosters_may_be_named(server):
    maps = {"file": ("a.txt", f"Łódź\n{CLASSIC_MAP}".encode("cp1250"))}
    notes = server.admin.post(CASES, files=maps, data={"encoding": "cp1250"}).json()["notes"]
    assert notes[0] == "a.txt: converted the text from Windows-1250."
    assert "Łódź" in notes[1]
    roster = "student id,name\n7,Łódź\n".encode("cp1250")
    read = server.admin.post("/users/import?dry_run=true&encoding=cp1250", content=roster).json()
    assert read["items"][0]["name"] == "Łódź"
    assert read["notes"] == ["Read the file as Windows-1250. Check that the names look right."]
