from functools import partial

import pytest
from graph_contents import contents, weights
from small_knowledge import RELATED, write_pack

import kanrengo
from kanrengo.errors import InputError, UsageError
from kanrengo.loaders.packs.word_list import read_word_list


@pytest.fixture
def words(tmp_path):
    def write(text, name="words.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


def test_listed_terms_aliases_and_ignored_words_change_the_next_analysis(kb, tmp_path, words):
    kb.load(write_pack(tmp_path / "pack", aliases=[("スタジアム", "球場")]), lang="ja")
    kb.terms.add(words("XR-200Ⅱ\nらくらく精算\n", "words.txt"))
    rows = (
        "term,alias_of,ignore\n楽精,らくらく精算,\n鉄,アイアン,\n球場,スタジアム,\n野球,,yes\nＷＢＣ,,yes\n"
    )
    kb.terms.add(words(rows))
    held = contents(kb)
    assert kb.terms.add(words(rows)).new == 0
    assert contents(kb) == held

    result = kb.analyze("XR-200IIで楽精を使う。WBCの球場に投手と鉄と銅。", method="paper")
    terms = [mention.term for sentence in result.sentences for mention in sentence.mentions]
    assert terms == ["XR-200Ⅱ", "らくらく精算", "スタジアム", "投手", "アイアン", "銅"]
    assert "野球" not in [topic.term for topic in result.implied]
    assert weights(kb, "鉄") == weights(kb, "アイアン") == RELATED["鉄"]
    assert weights(kb, "金属") == {"アイアン": 0.9, "銅": 0.7}
    assert weights(kb, "投手") == {}

    with pytest.raises(InputError, match="row 3: the aliases form a loop"):
        kb.terms.add(words("term,alias_of\n新語,\nらくらく精算,楽精\n"))
    assert contents(kb) == held


def test_a_word_inside_a_listed_term_is_not_implied(tmp_path, words):
    with kanrengo.open(tmp_path / "kb.lbug") as kb:
        kb.load(write_pack(tmp_path / "pack"), lang="ja")
        kb.terms.add(words("みなと金属\n", "words.txt"))
        assert "金属" in [topic.term for topic in kb.analyze("鉄と銅を買う。").implied]
        assert "金属" not in [topic.term for topic in kb.analyze("みなと金属で鉄と銅を買う。").implied]


@pytest.mark.parametrize("list_comes_first", [True, False])
def test_a_listed_spelling_takes_over_the_normal_form_that_a_build_found(
    kb, tmp_path, words, list_comes_first
):
    pack = write_pack(
        tmp_path / "pack", {"XR-200II": 4, "紙": 3}, {"紙": {"XR-200II": 0.9}, "XR-200II": {"紙": 0.5}}, {}
    )
    steps = [partial(kb.load, pack), partial(kb.terms.add, words("XR-200Ⅱ\n", "words.txt"))]
    for step in reversed(steps) if list_comes_first else steps:
        step(lang="ja")
    assert (weights(kb, "紙"), weights(kb, "XR-200Ⅱ")) == ({"XR-200Ⅱ": 0.9}, {"紙": 0.5})


def test_latin_words_alone_do_not_tell_the_language(kb, words):
    with pytest.raises(UsageError, match="--lang"):
        kb.terms.add(words("XR-200\n", "words.txt"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "term,alias_of\nPC,パソコン\nＰＣ,計算機\n",
            "row 3: term 'ＰＣ' is an alias of '計算機' here, but .* in row 2",
        ),
        ("term,ignore\nPC,yes\nPC,\n", "row 3: term 'PC' is a term here, but ignored in row 2"),
        ("term,ignore\nPC,perhaps\n", "row 2: ignore 'perhaps'"),
        ("term,alias_of,ignore\nPC,パソコン,yes\n", "row 2: .* both"),
        ("term,alias_of\n,パソコン\n", "row 2: term is empty"),
        ("word,alias_of\nPC,パソコン\n", "no column 'term'.*'word'"),
        ("term\n", "has no terms"),
    ],
)
def test_a_bad_list_is_refused_with_its_row(words, text, message):
    with pytest.raises(InputError, match=message):
        read_word_list(words(text))
