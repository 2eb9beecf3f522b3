import pytest

from app.domain.errors import InvalidInputError
from app.packages.checkers import convention_of_special_judge, with_testlib
from tests.support.checkers import HEADER, TESTLIB_CHECKER, TESTLIB_VALIDATOR


def test_testlib_goes_only_where_it_is_included_and_missing(spool):
    texts = {
        "output_validators/checker/a.cpp": TESTLIB_CHECKER,
        "output_validators/own/a.cpp": TESTLIB_CHECKER,
        "output_validators/own/testlib.h": "its own",
        "input_validators/lone.cpp": TESTLIB_VALIDATOR,
        "input_validators/plain/a.cpp": '// #include "testlib.h"\n',
    }
    files = {path: spool.add_text(text) for path, text in texts.items()}
    for given, wanted in ((spool.add_text(HEADER), HEADER), (None, "its own")):
        result = {path: file.read().decode() for path, file in with_testlib(files, given).items()}
        assert result.pop("input_validators/lone.cpp/lone.cpp") == TESTLIB_VALIDATOR
        assert result.pop("input_validators/lone.cpp/testlib.h") == wanted
        assert result.pop("output_validators/checker/testlib.h") == wanted
        assert result == {path: text for path, text in texts.items() if "lone" not in path}
    del files["output_validators/own/testlib.h"]
    with pytest.raises(InvalidInputError, match=r"lone\.cpp includes testlib\.h"):
        with_testlib(files, None)


@pytest.mark.parametrize(
    ("source", "convention"),
    [
        ("int main() {}", "hustoj"),
        (TESTLIB_CHECKER, "testlib"),
        ("void registerTestlibCmd() { ouf.init(argv[2], _output); }", "testlib"),
        ("void registerTestlibCmd() { ouf.init(argv[3], _output); }", "hustoj"),
    ],
)
def test_a_special_judge_gets_the_order_that_it_reads(source, convention):
    assert convention_of_special_judge(source.encode()) == convention
