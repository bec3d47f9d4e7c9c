import math
from collections import Counter, defaultdict

import pytest
from build_samples import NOUNS, built, example, table, texts
from hypothesis import given, settings
from hypothesis import strategies as st

words = st.lists(st.sampled_from(NOUNS), min_size=1, max_size=5)
sentences = st.lists(words, min_size=1, max_size=25)
weights = st.sampled_from([0.25, 1, 3])


def plain_knowledge(corpora, definitions, definition_weight, most):
    """Section 3.2, read slowly."""
    total, alone, together, defining = 0, Counter(), defaultdict(Counter), defaultdict(set)
    for corpus, weight in corpora:
        for sentence in map(set, corpus):
            total += weight
            for a in sentence:
                alone[a] += weight
                for b in sentence - {a}:
                    together[a][b] += weight
    for head, definition in definitions:
        total += definition_weight
        for a in {head, *definition}:
            alone[a] += definition_weight
        for word in definition:
            if word != head:
                together[head][word] += definition_weight
                together[word][head] += definition_weight
                defining[head].add(word)
    related = {}
    for a, counts in together.items():
        scores = {b: count * math.log2(count * total / (alone[a] * alone[b])) for b, count in counts.items()}
        ranked = sorted((b for b in scores if scores[b] > 0), key=lambda b: (-scores[b], b))
        scaled = {b: 0.9 * scores[b] / scores[ranked[0]] for b in ranked}
        if ranked:
            related[a] = {
                b: scaled[b] for b in ranked if b in ranked[:most] or (b in defining[a] and scaled[b] >= 0.01)
            }
    return {a: math.log(total / count) for a, count in alone.items()}, related


def written(sentence):
    return "と".join(sentence) + "がある。"


@settings(max_examples=15)
@given(
    sentences,
    sentences,
    st.lists(st.tuples(st.sampled_from(NOUNS), words), min_size=1, max_size=6),
    weights,
    weights,
)
def test_counts_as_a_plain_reading_does(
    tmp_path_factory, first, second, definitions, weight, definition_weight
):
    folder = tmp_path_factory.mktemp("build")
    pack = built(
        folder,
        text=[
            texts(folder / "a.jsonl", map(written, first)),
            texts(folder / "b.jsonl", ["".join(map(written, second))]),
        ],
        definitions=table(
            folder / "d.jsonl", [{"term": term, "definition": written(text)} for term, text in definitions]
        ),
        weight={"b.jsonl": weight, folder / "d.jsonl": definition_weight},
        settings={"related_words": 3},
    )
    idf, related = plain_knowledge([(first, 1), (second, weight)], definitions, definition_weight, 3)
    assert {name: term["idf"] for name, term in pack.terms.items()} == pytest.approx(idf, abs=1e-7)
    assert pack.related.keys() == related.keys()
    for term, expected in related.items():
        assert pack.related[term] == pytest.approx(expected, abs=1e-7)


def test_nouns_inside_a_compound_count_in_definitions_only(tmp_path):
    definitions = [{"term": "厳島", "definition": "広島県の観光施設。"}, {"term": "広島県", "definition": ""}]
    documents = ["観光施設に犬がいる。", "観光施設で休む。", "県と猫。", "空と海。", "山と川。"]
    pack = built(
        tmp_path,
        definitions=table(tmp_path / "d.jsonl", definitions),
        text=texts(tmp_path / "t.jsonl", documents),
    )
    assert set(pack.related["厳島"]) == {"広島県", "広島", "観光施設", "観光", "施設"}
    assert set(pack.related["犬"]) == {"観光施設"}


def test_an_article_is_a_term_a_definition_and_text(tmp_path):
    articles = [
        {"title": "野球", "text": "投手が投げる。\n\n球場に犬がいる。"},
        {"title": "料理", "text": "鍋で煮る。"},
    ]
    pack = built(tmp_path, articles=table(tmp_path / "a.jsonl", articles))
    assert set(pack.related["野球"]) == {"投手"}
    assert set(pack.related["球場"]) == {"犬"}
    assert pack.terms["投手"]["idf"] == pytest.approx(math.log(5 / 2))
    assert [pack.terms[name]["source"] for name in ("野球", "犬")] == ["wikipedia", "text"]


def test_a_classifier_gives_each_sense_the_words_of_its_own_sentences(tmp_path):
    uses = [example("[トラック]が荷物を運ぶ。", "車")] * 2 + [example("選手が[トラック]を走る。", "走路")]
    documents = ["トラックが荷物を倉庫に運ぶ。", "選手がトラックを走ると観客が沸く。", *["空と海。"] * 9]
    sources = {"examples": table(tmp_path / "e.jsonl", uses), "text": texts(tmp_path / "t.jsonl", documents)}
    pack = built(tmp_path, **sources)
    assert [sense["probability"] for sense in pack.senses.values()] == pytest.approx([2 / 5, 3 / 5])
    assert set(pack.related["トラック#車"]) == {"車", "荷物", "倉庫"}
    assert set(pack.related["トラック#走路"]) == {"走路", "選手", "観客"}
    assert pack.related["トラック"] == pack.related["トラック#車"] | pack.related["トラック#走路"]
    assert "トラック" in pack.related["倉庫"]

    untrained = built(tmp_path, name="untrained", settings={"svm_examples": 60}, **sources)
    assert set(untrained.related["トラック#車"]) == {"車", "荷物"}
    assert untrained.senses["トラック#車"]["bias"] is None


def test_with_examples_of_one_sense_every_use_has_it(tmp_path):
    senses = [
        {"term": "トラック", "sense": "車", "definition": "自動車。"},
        {"term": "トラック", "sense": "走路", "definition": "競技。"},
    ]
    pack = built(
        tmp_path,
        definitions=table(tmp_path / "d.jsonl", senses),
        examples=table(tmp_path / "e.jsonl", [example("[トラック]が来る。", "車")]),
        text=texts(tmp_path / "t.jsonl", ["選手とトラック。", *["空と海。"] * 9]),
    )
    assert set(pack.related["トラック#車"]) == {"自動車", "選手"}
    assert pack.related["トラック#走路"] == {"競技": 0.9}
    assert pack.senses["トラック#走路"]["gloss"] == "競技。"


def test_a_sentence_without_end_is_counted_in_stretches(tmp_path):
    names = [f"Item{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(600)]
    pack = built(
        tmp_path, text=texts(tmp_path / "t.jsonl", ["と".join(names)]), settings={"related_words": 999}
    )
    assert len(pack.terms) == 600
    assert max(map(len, pack.related.values())) == 255


def test_inner_nouns_can_count_in_running_text_and_a_base_passes_that_on(tmp_path):
    path = texts(tmp_path / "t.jsonl", ["観光施設に犬がいる。", "観光施設で休む。", *["空と海。"] * 3])
    assert set(built(tmp_path, text=path, inner_nouns=True).related["犬"]) == {"観光施設", "観光", "施設"}
    more = texts(tmp_path / "more.jsonl", ["観光施設に猫がいる。", "観光に行く。"])
    assert "観光" in built(tmp_path, name="more", base=tmp_path / "pack", text=more).related["猫"]


def test_one_document_adds_no_more_than_max_repeats(tmp_path):
    path = texts(tmp_path / "t.jsonl", ["犬と小屋。" * 3, "犬と猫。", "犬と猫。", "空と海。" * 95])
    assert built(tmp_path, text=path).related["犬"] == pytest.approx({"小屋": 0.9, "猫": 0.6})
    capped = built(tmp_path, name="capped", text=path, max_repeats=1).related["犬"]
    assert capped == pytest.approx({"猫": 0.9, "小屋": 0.9 * math.log2(100 / 15) / (2 * math.log2(20))})
