import pytest

from app.sign_on.cas_answers import Failure, read_answer

# Its two characters in GBK are also valid UTF-8.
NAME = "学校"


def answer(inside, outcome="authenticationSuccess"):
    return (
        '<cas:serviceResponse xmlns:cas="http://www.yale.edu/tp/cas" xmlns:sso="urn:sso">'
        f"<cas:{outcome}>{inside}</cas:{outcome.split()[0]}></cas:serviceResponse>"
    )


@pytest.mark.parametrize(
    "attributes",
    [
        "<cas:attributes><cas:Number> 0042 </cas:Number></cas:attributes>",
        "<cas:number>0042</cas:number>",
        "<cas:attributes><number><![CDATA[0042]]></number></cas:attributes>",
        '<cas:attribute name="number" value="0042"/><cas:number>0042</cas:number>',
        '<sso:attributes><sso:attribute name="number" value="0042"/></sso:attributes>',
        '<cas:attributes><cas:attribute name="number">0042</cas:attribute></cas:attributes>',
        "<cas:attribute><cas:name>number</cas:name><cas:value>0042</cas:value></cas:attribute>",
        "<cas:attributes><cas:user>other</cas:user><cas:number>0042</cas:number></cas:attributes>",
    ],
)
def test_attributes_are_found_in_any_layout(attributes):
    found = read_answer(answer(f"{attributes}<cas:user>\n s1\n</cas:user>").encode())
    assert (found.user, found.values("NUMBER")) == ("s1", ("0042",))


@pytest.mark.parametrize(
    ("start", "header", "codec", "name"),
    [
        ("", "", "utf-8-sig", NAME),
        ('\r\n<?xml version="1.0" encoding="GBK"?>', "text/xml", "gbk", NAME),
        ('<?xml version="1.0" encoding="UTF-8"?>', "text/xml; charset=gb2312", "gbk", NAME),
        ("", "text/html;charset=ISO-8859-1", "utf-8", NAME),
        ("", "text/xml;charset=unheard-of", "gbk", "学生甲"),
    ],
)
def test_the_encoding_is_found(start, header, codec, name):
    body = (start + answer(f"<cas:user>s1</cas:user><cas:cn>{name}</cas:cn>")).encode(codec)
    assert read_answer(body, header).first_of(["xm", "cn"]) == name


def test_a_failure_has_its_code():
    body = answer("<cas:user>s1</cas:user>", 'authenticationFailure code="INVALID_TICKET"')
    assert read_answer(body.encode()) == Failure("INVALID_TICKET")


@pytest.mark.parametrize(
    "text",
    [
        '<!DOCTYPE a [<!ENTITY who "s1">]>' + answer("<cas:user>&who;</cas:user>"),
        answer("<cas:user>s1</cas:user><cas:user>s2</cas:user>"),
        answer("<cas:user> </cas:user>"),
        answer("<cas:user>s1<b/>2</cas:user>"),
        answer("<cas:user>s1</cas:user>", "proxySuccess"),
        "yes\ns1\n",
        "",
    ],
)
def test_anything_else_is_no_answer(text):
    assert read_answer(text.encode()) is None
