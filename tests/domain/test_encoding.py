import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.files.encoding import DecodedText, decode_text


def program(comment):
    return f"int main() {{ // {comment}\r\n    return 0;\r\n}}\r\n"


@pytest.mark.parametrize("comment", ["plain", "最短路径 😀", "±π", "déjà", "мир", "żółć", "אב"])
@pytest.mark.parametrize(
    ("mark", "codec", "name"),
    [
        ("", "utf-8", "UTF-8"),
        ("\ufeff", "utf-8", "UTF-8 with BOM"),
        ("\ufeff", "gb18030", "GB18030"),
        *(
            (mark, f"utf-{bits}-{order}", f"UTF-{bits}")
            for mark in ("", "\ufeff")
            for bits in (16, 32)
            for order in ("le", "be")
        ),
    ],
)
def test_unicode_encodings(mark, codec, name, comment):
    text = program(comment)
    assert decode_text((mark + text).encode(codec)) == DecodedText(text, name)


LEGACY_COMMENTS = {
    ("gbk", "GB18030"): [
        *("输入", "输出", "队列", "方向", "坦克", "起点", "剪枝", "奇偶", "边界", "标记", "的"),
        *("状态", "模式", "图1"),  # Valid UTF-8 as well.
        *("\u3000" * 9, "，；" * 9),
        *("初始化", "x轴", "第1组", "……", "。。", "ＹＢ", "广度优先搜索，找到最短路径", "測試地圖"),
    ],
    ("big5", "Big5"): ["成功", "地圖", "許功蓋", "廣度優先搜尋，找到最短路徑"],
    ("cp932", "Shift-JIS"): ["表", "入力", "これは可能", "幅優先探索で最短経路を求める表"],
    ("cp949", "EUC-KR"): ["너비 우선 탐색으로 최단 경로", "입력을 받는다"],
    ("cp1252", "Windows-1252"): [
        *("café", "“hi”", "“a”b", "S…D", "…D", "……", "it’s", "größe", "Müller", "ação", "3×4"),
        *("\xa0\xa0\xa0\xa0x", "déjà vu", "a–b", "¿qué?", "Übung", "printf(“é\\n”)"),
    ],
    ("cp1251", "Windows-1251"): ["ввод", "Карта", "поиск в ширину, кратчайший путь"],
}


@pytest.mark.parametrize(
    ("codec", "name", "comment"),
    [(*key, comment) for key, comments in LEGACY_COMMENTS.items() for comment in comments],
)
def test_legacy_encodings(codec, name, comment):
    text = program(comment)
    assert decode_text(text.encode(codec)) == DecodedText(text, name)


def test_a_comment_far_into_the_file_is_found():
    text = "int x;\n" * 50_000 + "// 输入\n"
    assert decode_text(text.encode("gbk")).text == text


@pytest.mark.parametrize("codec", ["utf-8", "gbk"])
def test_a_broken_byte_spoils_only_itself(codec):
    decoded = decode_text("// 广度优先搜索，找到最短路径\n".encode(codec) + b"\xd74\n")
    assert decoded.text == "// 广度优先搜索，找到最短路径\n\ufffd4\n"


@pytest.mark.parametrize("text", ["", "int main() {}\n\0", "int main() {}\n\0\0\0\0\0\0"])
def test_stray_zero_bytes_do_not_make_utf16(text):
    assert decode_text(text.encode()) == DecodedText(text, "UTF-8")


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0"]), st.binary())
def test_any_bytes_give_text_without_surrogates(mark, data):
    decode_text(mark + data).text.encode("utf-8")


@given(st.lists(st.binary().map(lambda line: line.translate(None, b"\0\n"))))
def test_no_guess_loses_a_line_end(lines):
    data = b"\n".join([b"start", *lines])
    assert decode_text(data).text.count("\n") == len(lines)
