import pytest

from kanrengo.loaders.wikipedia.pages import parse_page


def senses(title, markup):
    page = parse_page(title, markup)
    assert (page.kind, page.text) == ("disambiguation", "")
    return [(sense.name, sense.gloss) for sense in page.senses]


def test_items_are_senses_but_not_those_under_see_also():
    markup = "* [[水星]] - 惑星\n* [[水銀]] - 元素\n== 関連項目 ==\n* [[ヘルメース]]\n{{Aimai}}"
    assert senses("マーキュリー", markup) == [("水星", "惑星"), ("水銀", "元素")]


@pytest.mark.parametrize(
    "mark", ["{{disambig}}", "{{Disambiguation|geo}}", "{{hndis|x}}", "{{人名の曖昧さ回避}}", "__DISAMBIG__"]
)
def test_marks_of_a_disambiguation_page(mark):
    assert senses("Bank", f"* [[Bank (river)]], a slope\n{mark}") == [("Bank (river)", "a slope")]


@pytest.mark.parametrize("mark", ["{{Disambiguation needed}}", "{{要曖昧さ回避}}", "<!-- {{aimai}} -->"])
def test_lookalikes_leave_an_article(mark):
    assert parse_page("Bank", f"A bank{mark} lends.").kind == "article"


def test_an_english_page():
    markup = """'''[[Mercury]]''' is a planet.

'''Mercury''' may also refer to:
== Music ==
* Records:
** [[Mercury (album)|''Mercury'' (album)]] (1993), by [[A Band]]
** "Mercury", a song by [[A Singer]]
* Mercury Prize – an award
* A god, see [[Mercury (mythology)]]
* [[Mercury (album)]], once more
* [[Mercury Bay (disambiguation)]]
* {{intitle|Mercury}}
==See also==
* [[Hermes]]"""
    assert senses("Mercury (disambiguation)", markup) == [
        ("Mercury", "Mercury is a planet."),
        ("Mercury (album)", "by A Band"),
        ("Mercury (a song by A Singer)", "a song by A Singer"),
        ("Mercury Prize", "an award"),
        ("Mercury (mythology)", "A god, see Mercury (mythology)"),
    ]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("[[世界ボクシング評議会]] ({{en|World Boxing Council}}) - 団体", "世界ボクシング評議会"),
        ("[[医学]]で[[白血球]]の略", "白血球"),
        ("[[白血球]]の英語での略称", "白血球"),
        ("雑誌の名前 → [[月刊WBC]]", "月刊WBC"),
        ("[[日本]]の放送局。", "WBC (日本の放送局)"),
        ("{{仮リンク|西部放送|en|Western}} - [[豪州]]の放送局", "西部放送"),
    ],
)
def test_the_link_that_names_the_sense(line, name):
    assert [found for found, _ in senses("WBC", f"# {line}\n{{{{aimai}}}}")] == [name]
