import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_knowledge import IDF, RELATED, analyses, knowledge_of

KNOWLEDGE = knowledge_of()
WORDS = [*IDF, "の", "と", "。", "\n", "「", "」", "未知語", " ", "3月", '"', "\\", "ｶﾞ", "・", "XR-200", "😀"]
WORDS += ["WBC予選WBC"]
texts = st.lists(st.sampled_from(WORDS), max_size=30).map("".join)


def analysed(text, knowledge=KNOWLEDGE):
    return analyses(knowledge, [text])[0]


def terms(topics):
    return [topic.term for topic in topics]


def senses(analysis):
    return [
        mention.sense for sentence in analysis.sentences for mention in sentence.mentions if mention.sense
    ]


def as_json(mention):
    fields = {"term": mention.term, "start": mention.start, "end": mention.end, "sense": mention.sense}
    return fields | ({"parts": list(map(as_json, mention.parts))} if mention.parts else {})


def test_an_ambiguous_word_inside_a_term_is_a_part_with_a_sense(either_way):
    analysis = analysed("投手が球場のWBC予選に出た。", knowledge_of(IDF | {"WBC予選": 9}))
    part = {"term": "WBC", "start": 6, "end": 9, "sense": "大会"}
    whole = {"term": "WBC予選", "start": 6, "end": 11, "sense": None, "parts": [part]}
    assert (
        as_json(analysis.sentences[0].mentions[-1])
        == analysis.to_dict()["sentences"][0]["mentions"][-1]
        == whole
    )


def test_an_implied_topic_says_why(either_way):
    best = analysed("鉄と銅を溶かす。").implied[0]
    assert (best.term, set(best.because)) == ("金属", {"鉄", "銅"})


def test_a_word_inside_a_compound_is_not_implied():
    assert "野球" in terms(analysed("投手が球場に来た。").implied)
    assert "野球" not in terms(analysed("投手が球場で草野球をした。").implied)


def test_a_new_topic_takes_over():
    last = analysed("東京ドームの球場で投手が野球をした。" * 8 + "決算は増収だ。増益になった。").sentences[-1]
    assert next(iter(last.importance)) in ("増収", "増益")
    assert "業績" in last.implied


def test_a_topic_carries_through_a_sentence_that_names_nothing():
    first, second = analysed("投手が球場に来た。それはとてもよかった。").sentences
    assert second.importance == first.importance != {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("WBCが始まる。", ["評議会"]),
        ("投手が球場に来た。WBCが始まる。", ["大会"]),
        ("WBCの球場に投手が来た。鉄だ。銅だ。ボクシングのWBCの王座は判定で決まった。", ["大会", "評議会"]),
    ],
)
def test_senses(either_way, text, expected):
    assert senses(analysed(text)) == expected


def test_importance_passes_only_through_the_chosen_sense():
    assert "ボクシング" not in terms(analysed("WBCの球場に投手が来た。").implied)


def test_keywords_are_whole_and_hold_no_dates():
    analysis = analysed(
        "2024年3月5日、ノーザン工科大学が東京ドームで量子計算機を公開した。量子計算機は速い。"
    )
    assert {"ノーザン工科大学", "東京ドーム", "量子計算機"} <= set(terms(analysis.keywords))
    assert not {"東京", "ドーム", "大学", "月", "3月", "計算機"} & set(terms(analysis.keywords))


def test_english_plurals_are_one_keyword():
    knowledge = knowledge_of({"battery": 7, "steel": 6}, {}, {}, "en")
    analysis = analysed(
        "The garnet electrolytes are stable. A garnet electrolyte helps the batteries.", knowledge
    )
    assert sorted(term.removesuffix("s") for term in terms(analysis.keywords)) == [
        "battery",
        "garnet electrolyte",
    ]


def test_a_compound_that_mecab_cuts_wrongly_is_mended(either_way):
    idf = {"外国": 6, "外国人": 7, "人参": 11, "政権": 6, "参政権": 10}
    mentions = analysed("外国人参政権を論じる。", knowledge_of(idf, {}, {})).sentences[0].mentions
    assert [(mention.term, mention.start, mention.end) for mention in mentions] == [
        ("外国人", 0, 3),
        ("参政権", 3, 6),
    ]


@pytest.mark.parametrize("method", ["default", "paper"])
@given(batch=st.lists(texts, max_size=4))
def test_a_text_gives_the_same_alone_and_in_a_batch(either_way, method, batch):
    assert analyses(KNOWLEDGE, batch, method, 3) == [
        analyses(KNOWLEDGE, [text], method, 3)[0] for text in batch
    ]


@pytest.mark.parametrize("method", ["default", "paper"])
@given(text=texts)
def test_json_says_what_the_objects_say(either_way, method, text):
    odd = {'5" \\ disk': 6, "a\tb": 6, "WBC予選WBC": 9}
    knowledge = knowledge_of(
        IDF | odd, RELATED | {"鉄": dict.fromkeys(odd, 0.5), "銅": dict.fromkeys(odd, 0.4)}
    )
    (analysis,) = analyses(knowledge, [text], method)
    assert json.dumps(analysis.to_dict()) == json.dumps(
        {
            "name": "text",
            "lang": "ja",
            "keywords": [{"term": k.term, "score": k.score} for k in analysis.keywords],
            "implied": [{"term": i.term, "score": i.score, "because": i.because} for i in analysis.implied],
            "sentences": [
                {
                    "start": s.start,
                    "end": s.end,
                    "mentions": list(map(as_json, s.mentions)),
                    "importance": s.importance,
                }
                for s in analysis.sentences
            ],
        }
    )


def test_a_pickled_result_is_whole_and_small():
    analysis = analysed("WBCの球場に投手が来た。")
    data = pickle.dumps(analysis)
    copy = pickle.loads(data)
    assert (copy, copy.sentences, copy.cues) == (
        analysis,
        analysis.sentences,
        {"WBC": {"評議会": [], "大会": ["投手"]}},
    )
    assert len(data) < 10_000


@given(text=texts)
def test_top_cuts_the_full_lists_and_reasons_are_mentions(text):
    (full,), (cut,) = (analyses(KNOWLEDGE, [text], top=top) for top in (0, 2))
    assert (cut.keywords, cut.implied) == (full.keywords[:2], full.implied[:2])
    mentioned = {mention.term for sentence in full.sentences for mention in sentence.mentions}
    assert all(topic.because and set(topic.because) <= mentioned for topic in full.implied)
    assert all(len(set(topic.because)) == len(topic.because) for topic in full.implied)
