import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.errors import InvalidInputError, SetupError
from app.files.encoding import DEFAULT
from app.languages.sources import as_utf8
from app.settings import load_settings
from tests.support.programs import ACCEPTED


def program(comment):
    return f"int main() {{ // {comment}\r\n    return 0;\r\n}}\r\n"


@pytest.mark.parametrize("comment", ["plain", "最短路径 😀", "±π", "déjà", "мир", "żółć", "אב"])
@pytest.mark.parametrize(
    ("mark", "codec", "name"),
    [
        ("", "utf-8", "UTF-8"),
        ("\ufeff", "utf-8", "UTF-8 with BOM"),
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
    assert DEFAULT.decode((mark + text).encode(codec)) == (text, name)


SENTENCES = [
    ("gbk", "GB18030", "广度优先搜索，找到从起点到终点的最短路径"),
    ("big5", "Big5", "廣度優先搜尋，找到從起點到終點的最短路徑"),
    ("shift_jis", "Shift-JIS", "幅優先探索で最短経路を求める表"),
    ("euc-kr", "EUC-KR", "너비 우선 탐색으로 최단 경로를 찾는다"),
    ("cp1252", "Windows-1252", "Größe der Warteschlange, déjà vu"),
    ("cp1251", "Windows-1251", "поиск в ширину, кратчайший путь"),
]


@pytest.mark.parametrize(("codec", "name", "sentence"), SENTENCES)
def test_a_sentence_tells_its_encoding(codec, name, sentence):
    text = program(sentence)
    assert DEFAULT.decode(text.encode(codec)) == (text, name)


@pytest.mark.parametrize(("codec", "name", "sentence"), SENTENCES)
def test_a_named_encoding_needs_no_sentence(codec, name, sentence):
    text = f'puts("{sentence[2]}\\n");'
    assert DEFAULT.naming(codec.upper()).decode(text.encode(codec)) == (text, name)


@pytest.mark.parametrize(
    "word", ["无解", "是", "否", "闰年", "答案：", "输入错误", "没有找到", "奇数"]
)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_one_chinese_string_in_a_long_program_is_read_right(word, language):
    source = ACCEPTED["source"] + f'const char *word = "{word}";\r\n\x1a\r\n'
    assert load_settings().decoding(language).decode(source.encode("gbk")) == (source, "GB18030")


def test_a_chinese_sender_s_files_are_never_windows_1252():
    data = program("Größe der Warteschlange, déjà vu").encode("cp1252")
    assert load_settings().decoding("zh").decode(data).encoding != "Windows-1252"


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_wins_over_a_name(codec):
    assert DEFAULT.naming("gbk").decode(program("你好").encode(codec)).text == program("你好")


def test_the_setting_chooses_the_candidates():
    text = program("zażółć gęślą jaźń")
    decoding = load_settings(encodings="windows-1250").decoding("en")
    assert decoding.decode(text.encode("cp1250")) == (text, "Windows-1250")
    with pytest.raises(SetupError, match=r'GRIDJUDGE_ENCODINGS.*no encoding "klingon"'):
        load_settings(encodings="gbk,klingon")


@pytest.mark.parametrize("name", ["klingon", "base64", "unicode_escape", "a\0", " "])
def test_only_an_encoding_of_text_can_be_named(name):
    with pytest.raises(InvalidInputError, match="There is no encoding"):
        DEFAULT.naming(name)


def test_text_far_into_the_file_is_found():
    text = "int x;\n" * 34_000 + "// 广度优先搜索，找到最短路径\n"
    assert DEFAULT.decode(text.encode("gbk")).text == text


@pytest.mark.parametrize("text", ["", "BMW\n", "OTTO\n", "int main() {}\n\0\0\0\0\0\0"])
def test_ascii_stays_as_it_is(text):
    assert DEFAULT.decode(text.encode()) == (text, "UTF-8")


@pytest.mark.parametrize("misread_as", ["cp1252", "cp1251"])
@pytest.mark.parametrize(
    ("codec", "comment"), [("big5", "成功"), ("cp932", "表"), ("cp932", "表use")]
)
def test_half_a_character_in_a_misread_comment_is_no_backslash(codec, comment, misread_as):
    assert b"\\" in (data := program(comment).encode(codec))
    assert b"\\" not in as_utf8(data, misread_as)


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("cp1252", 'puts("é\\n é\\u00e9 é\\\n"); // é\\u00e9'),
        ("gb18030", 'printf("你好\\\n世界"); // r"D:\\作业\\user" 你好\\\n'),
    ],
)
def test_a_real_backslash_stays(codec, text):
    assert as_utf8(text.encode(codec), codec) == text.encode()


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0"]), st.binary())
def test_any_bytes_give_text_without_surrogates(mark, data):
    text = DEFAULT.decode(mark + data).text
    assert text.encode().decode() == text
