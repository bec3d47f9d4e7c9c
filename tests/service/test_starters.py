"""What the shipped knowledge must get right."""

import json

import pytest

import kanrengo
from kanrengo.errors import UsageError

DOME = "東京ドームがWBCの球場として選ばれ、多くの集客により大きな売上を得た。"
PROFITS = "そのおかげで、2014年の連結決算で増収増益となった。"


@pytest.fixture
def kb(starter_home):
    with kanrengo.open() as opened:
        yield opened


def sense(analysis, term):
    return next(m.sense for sentence in analysis.sentences for m in sentence.mentions if m.term == term)


def implied(analysis):
    return [topic.term for topic in analysis.implied]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_ballpark_and_a_title_fight(kb, method):
    analysis = kb.analyze(DOME, method=method)
    assert "野球" in implied(analysis)
    assert sense(analysis, "WBC") == "ワールド・ベースボール・クラシック"
    fight = kb.analyze("WBCのタイトルマッチで王者が挑戦者を判定で破った。", method=method)
    assert sense(fight, "WBC") == "世界ボクシング評議会"


def test_the_topic_moves_on_to_profits(kb):
    analysis = kb.analyze(DOME + PROFITS)
    importance = analysis.sentences[1].importance
    assert min(importance["増収"], importance["増益"]) > importance.get("球場", 0)
    assert {"野球", "利益"} <= set(implied(analysis)) and analysis.sentences[1].implied & {"売上高", "利益"}


def test_apollo_among_gods_and_in_space(kb):
    assert sense(kb.analyze("神々が争う物語である。その都にはアポロの司祭がいた。"), "アポロ") == "アポローン"
    assert sense(kb.analyze("宇宙飛行士はアポロで月面に着陸した。"), "アポロ") == "アポロ計画"


def test_english(kb):
    analysis = kb.analyze("The pitcher threw a fastball and the batter hit a home run in the ninth inning.")
    assert "baseball" in implied(analysis)
    assert not {"threw", "throw", "hit", "the"} & {keyword.term for keyword in analysis.keywords}


def test_compounds(kb):
    with pytest.raises(UsageError, match="top is a count"):
        kb.segment("外国人参政権", top=-1)
    assert kb.segment("外国人参政権")[0].parts == ["外国人", "参政権"]
    assert kb.segment("プレゼンスライド", context="講演の資料を作って発表する。")[0].parts == [
        "プレゼン",
        "スライド",
    ]


def test_facets(kb):
    def places(context):
        terms = [related.term for related in kb.related("牛", context=context, top=0)]
        return terms.index("肉"), terms.index("牧場")

    meat, dairy = places("フライパンで肉を焼き、塩と胡椒で料理する。")
    assert meat < dairy
    meat, dairy = places("牧場で乳を搾り、牛乳を出荷する。")
    assert meat > dairy


def evaluated(run, tmp_path, what, rows):
    file = tmp_path / "labelled.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    done = run("evaluate", what, file, "--format", "json")
    scores = map(json.loads, done.stdout.splitlines())
    return {
        (score["measure"], score["method"]): (score["value"], score["n"]) for score in scores
    }, done.stderr


def test_bad_uses_are_reported_and_count_as_wrong(starter_home, run, tmp_path):
    good = {"text": DOME, "start": 6, "end": 9, "sense": "ワールド・ベースボール・クラシック"}
    rows = [good, good | {"end": 99}, good | {"sense": "未知"}, {"text": DOME}]
    scores, errors = evaluated(run, tmp_path, "senses", rows)
    assert scores["accuracy", "default"] == scores["accuracy ±0", "default"] == (0.25, 4)
    assert "6 to 99" in errors and "2 of 4 rows cannot be read" in errors and "1 of 4 rows have" in errors


def test_keywords_are_scored_beside_the_baselines(starter_home, run, tmp_path):
    rows = [
        {"text": "野球の投手が三振を奪った。野球の球場は満員だ。", "headline": "野球の話"},
        {"text": "株価が下がった。", "headline": "株価"},
    ]
    scores, _ = evaluated(run, tmp_path, "keywords", rows)
    assert scores["keywords F@10", "tf-idf"] == (pytest.approx((2 / 6 + 1) / 2, abs=1e-4), 2)
    assert scores["masked topic hit@10", "default"] == (1, 1)
    assert scores["stuck", "default"] == (0, 1)


def test_segments_are_scored(starter_home, run, tmp_path):
    rows = [
        {"parts": ["外国人", "参政権"]},
        {"parts": "酒税+法"},
        {"parts": ["野", "球場"]},
        {"parts": ["一語"]},
    ]
    scores, errors = evaluated(run, tmp_path, "segments", rows)
    assert scores["best split", "default"] == (0.5, 4)
    assert "two or more words" in errors


def test_one_text_can_use_two_senses(kb):
    sentences = kb.analyze(DOME + "WBCのタイトルマッチで王者が挑戦者を判定で破った。").sentences
    senses = [
        mention.sense for sentence in sentences for mention in sentence.mentions if mention.term == "WBC"
    ]
    assert senses == ["ワールド・ベースボール・クラシック", "世界ボクシング評議会"]
