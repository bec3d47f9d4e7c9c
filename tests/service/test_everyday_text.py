"""The starters on text that is no news: what they imply, when they keep silent, and where words end."""

import json

import pytest

import kanrengo
from kanrengo.errors import UsageError


@pytest.fixture
def kb(starter_home):
    with kanrengo.open() as opened:
        yield opened


def terms(topics):
    return [topic.term for topic in topics]


def mentions(analysis):
    return [mention for sentence in analysis.sentences for mention in sentence.mentions]


@pytest.mark.parametrize(
    ("text", "fitting"),
    [
        ("熱が出て、咳が止まらず、喉も痛い。", {"風邪", "症状"}),
        ("甲は乙に対し、委託料を月末までに支払う。", {"対価", "契約", "金額"}),
        ("A fever, a cough and a sore throat.", {"symptom", "infection", "flu"}),
        ("We missed our flight and the airline lost our luggage.", {"airport", "baggage", "passenger"}),
    ],
)
def test_everyday_topics(kb, text, fitting):
    assert fitting & set(terms(kb.analyze(text).implied))


@pytest.mark.parametrize("text", ["お世話になりました。", "よろしくお願いします。", "Please let me know."])
def test_a_courtesy_implies_nothing(kb, text):
    assert kb.analyze(text).implied == []


def test_the_cut_only_shortens_the_list(kb, run):
    text = "隣の工事がうるさくて、夜も眠れない。"
    every, shown = kb.analyze(text, min_score=0, top=0).implied, kb.analyze(text).implied
    assert "騒音" in terms(every[:10]) and all(0 < topic.score < 1 for topic in every)
    assert len(shown) < len(every) and shown == every[: len(shown)]
    printed = json.loads(run("analyze", "--text", text, "--min-score", "0", "--format", "json").stdout)
    assert [topic["term"] for topic in printed["implied"]] == terms(every[:10])
    with pytest.raises(UsageError, match="from 0 to 1"):
        kb.analyze(text, min_score=50)


def test_a_sense_needs_a_reason(kb):
    assert mentions(kb.analyze("WBC", lang="ja"))[0].sense is None
    assert mentions(kb.analyze("WBC", lang="ja", min_score=0))[0].sense is not None
    assert mentions(kb.analyze("部屋が狭くて、汚くて、うるさかった。"))[0].sense != "相撲部屋"


def test_a_counter_gets_its_sense_but_is_no_keyword(kb):
    analysis = kb.analyze("投資家が証券会社で300株を売った。")
    assert {mention.term: mention.sense for mention in mentions(analysis)}["株"] == "株式"
    assert "株" not in terms(analysis.keywords)


@pytest.mark.parametrize(
    "spellings",
    [
        ["サーバ", "サーバー"],
        ["問合せ", "問い合わせ"],
        ["玉ねぎ", "タマネギ", "玉葱"],
        ["部屋", "お部屋"],
        ["Wi-Fi", "wifi"],
        ["スマホ", "スマートフォン"],
    ],
)
def test_one_word_is_one_term(kb, spellings):
    found = [terms(mentions(kb.analyze(f"{word}がある。"))) for word in spellings]
    assert len(found[0]) == 1 and found == found[:1] * len(found)


def test_english_spellings_are_one_term(kb):
    assert len(set(terms(mentions(kb.analyze("The Wi-Fi is slow, and so is the wifi."))))) == 1
    keywords = terms(kb.analyze("They sell flow batteries. A flow battery is cheap.").keywords)
    assert len([term for term in keywords if term.startswith("flow batter")]) == 1


@pytest.mark.parametrize(
    ("text", "fragments"),
    [
        ("大谷翔平がドジャースで本塁打を打った。", ["平が"]),
        ("学生時代中々空きがない。", ["々"]),
        ("部屋、料理ともに満足した。", ["とも"]),
        ("The firm said that its shares rose.", ["rose"]),
    ],
)
def test_no_keyword_crosses_a_particle_or_a_verb(kb, text, fragments):
    analysis = kb.analyze(text)
    found = terms(analysis.keywords) + terms(mentions(analysis))
    assert found and not [term for term in found for fragment in fragments if fragment in term]


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("問合わせ窓口に電話した。", ["問合わせ窓口"]),
        ("推し活と鬼滅の刃とゆるキャラが好きだ。", ["推し活", "鬼滅の刃", "ゆるキャラ"]),
        ("昨日iPhone 15 Proと.NETの本を買った。", ["iPhone 15 Pro", ".NET"]),
        (
            "Both Apple and Meta closed during COVID-19. The team writes C# on .NET.",
            ["Apple", "Meta", "COVID-19", "C#", ".NET"],
        ),
    ],
)
def test_names_stay_whole(kb, text, whole):
    assert set(whole) <= set(terms(kb.analyze(text).keywords))


def test_a_word_that_a_long_text_keeps_saying_leads_its_compounds(kb):
    heads = ["規程", "台帳", "協定", "計算", "控除", "改定", "明細", "制度", "体系", "水準", "債権", "総額"]
    rules = [
        f"第{number}条 会社は、従業員に賃金を支払う。" + "届出は所属長が行う。" * 20 for number in range(250)
    ]
    keywords = terms(kb.analyze("\n".join([f"賃金{head}を定める。" for head in heads] + rules)).keywords)
    assert next(term for term in keywords if "賃金" in term) == "賃金"


def test_listed_words_inflect_and_ignored_ones_leave_no_keyword(db, tmp_path):
    (words := tmp_path / "words.csv").write_text("term,ignore\n狭い,\n大変,yes\nお世話,yes\n", "utf-8")
    with kanrengo.open(db) as own:
        own.terms.add(words)
        assert terms(mentions(own.analyze("とても狭かった。"))) == ["狭い"]
        assert own.analyze("大変お世話になりました。").keywords == []
