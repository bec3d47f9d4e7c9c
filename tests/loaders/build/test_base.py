import math
import random

import pytest
from build_samples import built, content, example, random_sources, table, texts

import kanrengo
from kanrengo.errors import InputError

PRODUCTS = {
    "ゼルカノ": ["バルミド", "ケトロナ", "領収書"],
    "ポルテクス": ["ミラゴス", "ドナリス", "印刷"],
    "クレビオ": ["ナズレム", "タルゴン", "通信"],
}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("base")
    return kanrengo.build(lang="ja", out=folder / "base", **random_sources(folder, 100)).pack


def tickets(path, products=PRODUCTS):
    chance = random.Random(0)
    documents = []
    for number in range(60):
        product = list(products)[number % len(products)]
        first, second = chance.sample(products[product], 2)
        trouble = chance.choice(
            ["動きません", "止まります", "消えました", "遅いです", "見えません", "開けません"]
        )
        name = chance.choice(["山田", "田中", "佐藤", "鈴木"])
        body = f"{product}の{first}で{second}が{trouble}。"
        documents.append(f"お世話になっております。\n\n{body}\n\n丸菱商事の{name}です。内線は{number}です。")
    return texts(path, documents)


def test_new_text_adds_terms_on_the_scale_of_the_base(base, tmp_path):
    before, after = content(base), built(tmp_path, base=base, text=tickets(tmp_path / "t.jsonl"))
    assert max(after.related["バルミド"], key=after.related["バルミド"].get) == "ゼルカノ"
    assert after.terms["ゼルカノ"]["idf"] == pytest.approx(math.log((804 + 240) / 20))
    assert after.terms["野球"]["idf"] == pytest.approx(math.log((804 + 240) / before.terms["野球"]["count"]))
    assert {name: after.related[name] for name in before.related} == before.related
    assert after.senses == before.senses


def test_greetings_and_signatures_are_ignored_but_a_product_in_every_ticket_is_not(base, tmp_path):
    jargon = [word for words in PRODUCTS.values() for word in words]
    pack = built(tmp_path, base=base, text=tickets(tmp_path / "t.jsonl", {"ゼルカノ": jargon}))
    ignored = {name for name, term in pack.terms.items() if term["ignored"]}
    assert {"お世話", "丸菱商事", "内線"} <= ignored
    assert not ignored & {"ゼルカノ", *jargon}
    assert not any(ignored & {name, *targets} for name, targets in pack.related.items())
    assert "ゼルカノ" in pack.related["バルミド"]


@pytest.mark.parametrize("max_repeats", [None, 1])
def test_the_parts_of_a_name_do_not_echo_it(base, tmp_path, max_repeats):
    """観光 has most of its uses in the name, and 施設 has most of them elsewhere."""
    documents = [*["観光施設に犬がいる。"] * 3, "観光で海に行く。", *["施設に猫がいる。"] * 4]
    path = texts(tmp_path / "t.jsonl", documents)
    related = built(tmp_path, base=base, text=path, inner_nouns=True, max_repeats=max_repeats).related
    assert set(related["観光施設"]) == {"犬"}
    assert set(related["犬"]) == {"観光施設", "施設"}
    assert set(related["観光"]) == {"海"}
    assert set(related["施設"]) == {"犬", "猫"}


def test_a_known_word_mixes_old_and_new_by_their_counts(base, tmp_path):
    path = texts(tmp_path / "t.jsonl", ["野球とゼルカノがある。"])
    light = built(tmp_path, base=base, text=path).related["野球"]
    heavy = built(tmp_path, name="heavy", base=base, text=path, weight={path: 100}).related["野球"]
    assert set(light) == {*content(base).related["野球"], "ゼルカノ"}
    assert light["ゼルカノ"] < heavy["ゼルカノ"] == max(light.values()) == 0.9


def test_new_examples_add_senses_and_retrain(base, tmp_path):
    uses = [example("[トラック]を録音する。", "曲"), example("[トラック]が荷物を運ぶ。", "貨物自動車")]
    pack = built(tmp_path, base=base, examples=table(tmp_path / "e.jsonl", uses))
    assert [sense["probability"] for sense in pack.senses.values()] == pytest.approx([0.4, 0.4, 0.2])
    assert "w:録音" in pack.senses["トラック#曲"]["features"]


def test_a_hand_written_base_keeps_its_aliases_and_edges(tmp_path):
    folder = tmp_path / "hand"
    folder.mkdir()
    (folder / "terms.csv").write_text("name,idf\n鋼,3\n鉄,2\n", "utf-8")
    (folder / "related.csv").write_text("source,target,weight\n鉄,鋼,0.5\n", "utf-8")
    (folder / "aliases.csv").write_text("alias,term\nスチール,鋼\n", "utf-8")
    pack = built(tmp_path, base=folder, text=texts(tmp_path / "t.jsonl", ["スチールと炭素。"]))
    assert pack.aliases == {"スチール": "鋼"}
    assert pack.related == {"鉄": {"鋼": 0.5}, "鋼": {"炭素": 0.9}, "炭素": {"鋼": 0.9}}


def test_a_base_in_another_language_is_refused(base, tmp_path):
    with pytest.raises(InputError, match="knowledge in ja, but --lang is en"):
        built(tmp_path, "en", base=base, text=texts(tmp_path / "t.jsonl", ["A dog."]))
    assert [path.name for path in tmp_path.iterdir()] == ["t.jsonl"]
