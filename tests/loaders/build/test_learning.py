"""What the default build learns from enough text, and what vectors add."""

import random

import numpy as np
import pytest
from build_samples import built, content, files_of, table, texts

import kanrengo
from kanrengo.errors import InputError, UsageError

THEMES = [
    ["野球", "投手", "球場", "打者", "監督"],
    ["決算", "利益", "売上", "株主", "業績"],
    ["料理", "野菜", "包丁", "砂糖", "台所"],
    ["病院", "医師", "患者", "手術", "診察"],
    ["学校", "教師", "生徒", "授業", "宿題"],
    ["サーバ", "回線", "障害", "通信", "端末"],
]
FILLERS = ["意見", "目的", "理由", "様子", "方法", "問題", "内容", "条件", "予定", "関係", "性質", "程度"]
STORY = "瀬戸内と海賊と財宝と{}がある。"


def documents():
    chance = random.Random(0)

    def sentence(words):
        return "と".join([*chance.sample(words, 2), *chance.sample(FILLERS, 3)]) + "がある。"

    for number in range(600):
        theme = THEMES[number % len(THEMES)]
        text = "".join(sentence(theme) for _ in range(3)).replace(
            "サーバ", chance.choice(["サーバ", "サーバー", "サーバー"])
        )
        yield text + f"部屋の{'と'.join(chance.sample(FILLERS, 4))}だ。"
    for _ in range(60):
        first, second, third = chance.sample(FILLERS, 3)
        yield f"{first}がうるさかったので、{second}の騒音を{third}に伝えた。"
    yield "".join(map(STORY.format, FILLERS))
    yield (
        "連絡は taro.yamada@acmecorp.co.jp か https://portal.acmecorp.com/secretpath へ。TEL03-1234-5678。"
        * 9
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return texts(tmp_path_factory.mktemp("corpus") / "text.jsonl", documents())


@pytest.fixture(scope="module")
def pack(corpus):
    return kanrengo.build(lang="ja", text=corpus, out=corpus.with_name("pack"), jobs=1).pack


def best(related, word, count):
    return set(sorted(related[word], key=related[word].get)[-count:])


def write_vectors(path, groups, header=True):
    """The words of a group lie close together."""
    chance = np.random.default_rng(0)
    rows = [
        (word, centre + chance.normal(0, 0.2, 24))
        for group in groups
        for centre in [chance.normal(size=24)]
        for word in group
    ]
    lines = [f"{word} {' '.join(f'{value:.3f}' for value in vector)}" for word, vector in rows]
    path.write_text("\n".join([f"{len(rows)} 24"] * header + lines) + "\n", encoding="utf-8")
    return path


def test_a_word_predicts_its_theme(pack):
    assert best(content(pack).related, "投手", 4) == {"野球", "球場", "打者", "監督"}


def test_one_story_gives_no_edges(pack, corpus, tmp_path):
    assert "海賊" in content(pack).terms and "海賊" not in content(pack).related
    assert "財宝" in built(tmp_path, text=corpus, method="paper").related["海賊"]


def test_a_word_of_every_document_is_implied_for_none(pack, db):
    with kanrengo.open(db) as kb:
        kb.load(pack)
        implied = [topic.term for topic in kb.analyze("投手と打者が球場にいる。").implied]
    assert "野球" in implied and "部屋" not in implied


def test_a_verb_is_evidence_and_never_a_topic(pack, db):
    with kanrengo.open(db) as kb:
        kb.load(pack)
        analysis = kb.analyze("とてもうるさくて困る。", min_score=0)
    assert (analysis.implied[0].term, analysis.implied[0].because) == ("騒音", ["うるさい"])
    assert not analysis.keywords and "うるさい" not in analysis.sentences[0].importance


def test_the_commoner_spelling_names_the_term(pack):
    assert content(pack).aliases == {"サーバ": "サーバー"}


@pytest.mark.parametrize("method", ["default", "paper"])
def test_no_address_becomes_a_term(tmp_path, corpus, method):
    names = " ".join(built(tmp_path, text=corpus, method=method).terms).lower()
    assert not [piece for piece in ("taro", "yamada", "acme", "portal", "secret", "1234") if piece in names]


def test_no_address_becomes_an_english_term(tmp_path):
    text = "It is j.okafor@acmecorp.com, see www.acmecorp.io/faq or call +1 (555) 010-9999 for the invoice."
    assert set(built(tmp_path, "en", text=texts(tmp_path / "text.jsonl", [text] * 3)).terms) == {"invoice"}


def test_a_title_with_an_address_is_no_term(tmp_path):
    titles = ["Re: j.okafor@acmecorp.com", "090-1234-5678", "Amazon.com"]
    articles = table(tmp_path / "mail.jsonl", [{"title": title, "text": "It is here."} for title in titles])
    assert set(built(tmp_path, "en", articles=articles).terms) == {"Amazon.com"}


def test_the_pack_is_the_same_however_the_work_is_shared(pack, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("kanrengo.loaders.build.weighing.BYTES_PER_USE", 1_000_000)
    again = kanrengo.build(lang="ja", text=corpus, out=tmp_path / "pack", jobs=1, work=tmp_path / "work")
    assert len(list(tmp_path.glob("work/knowledge-*/learnt-*/edges-*"))) > 1
    assert files_of(again.pack) == files_of(pack)


def test_a_small_addition_keeps_what_the_base_learnt(pack, tmp_path):
    more = built(
        tmp_path, base=pack, text=texts(tmp_path / "more.jsonl", ["捕手と投手がいる。", "海がある。"])
    )
    before = content(pack)
    assert more.terms["うるさい"]["predicate"] and more.related["うるさい"] == before.related["うるさい"]
    assert more.terms["野球"]["topical"] == before.terms["野球"]["topical"] is not None
    assert "投手" in more.related["捕手"]


@pytest.mark.parametrize("header", [True, False])
def test_vectors_relate_a_word_that_the_text_lacks(tmp_path, corpus, db, header):
    vectors = write_vectors(tmp_path / "words.vec", [[*THEMES[0], "捕手"], *THEMES[1:]], header)
    pack = built(tmp_path, text=corpus, vectors=vectors)
    assert best(pack.related, "捕手", 5) == set(THEMES[0])
    assert len(pack.terms["捕手"]["vector"]) == 24
    with kanrengo.open(db) as kb:
        kb.load(tmp_path / "pack")
        assert kb.analyze("捕手がいる。", min_score=0).implied[0].because == ["捕手"]
        kb.export(tmp_path / "exported")
    assert content(tmp_path / "exported").terms["捕手"]["vector"] == pack.terms["捕手"]["vector"]


def test_vectors_help_ten_sentences_too(tmp_path):
    vectors = write_vectors(tmp_path / "words.vec", [["doctor", "nurse"], ["river", "lake"]])
    pack = built(
        tmp_path,
        "en",
        text=texts(tmp_path / "text.jsonl", ["A doctor came.", "The river rose."]),
        vectors=vectors,
    )
    assert best(pack.related, "doctor", 1) == {"nurse"}


def test_a_spacy_model_gives_each_row_to_its_first_word(tmp_path):
    from spacy.vocab import Vocab

    vocabulary = Vocab()
    for word, vector in {"doctor": [1, 0, 0], "nurse": [1, 0.1, 0], "river": [0, 0, 1]}.items():
        vocabulary.set_vector(word, np.array(vector, "f"))
    vocabulary.vectors.add(vocabulary.strings.add("subscription"), row=0)
    (tmp_path / "model").mkdir()
    vocabulary.to_disk(tmp_path / "model/vocab")
    text = texts(tmp_path / "text.jsonl", ["A doctor came.", "The subscription ended."])
    assert built(tmp_path, "en", text=text, vectors=tmp_path / "model").related == {
        "doctor": {"nurse": pytest.approx(0.35, abs=0.02)},
        "nurse": {"doctor": pytest.approx(0.35, abs=0.02)},
    }


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("doctor 1 2 3\nnurse 1 2 4\n", "another language"),
        ("医師 1 2 3\n患者 1 2\n", "line 2.*2 numbers, not 3"),
        ("3 3\n医師 1 2 3\n患者 1 2 4\n", "cut off.*3 words"),
        ("医師 1 2 3\n患者 1 nan 4\n", "line 2.*no number"),
        ("医師\n患者\n", "no file of vectors"),
        ("", "no vectors"),
    ],
)
def test_bad_vectors_are_named(tmp_path, written, message):
    (tmp_path / "bad.vec").write_text(written, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        built(tmp_path, text=texts(tmp_path / "text.jsonl", ["医師がいる。"]), vectors=tmp_path / "bad.vec")
    assert not (tmp_path / "pack").exists()


def test_vectors_that_do_not_go_together_are_refused(tmp_path):
    (tmp_path / "narrow.vec").write_text("医師 1 2\n", encoding="utf-8")
    options = {"text": texts(tmp_path / "text.jsonl", ["医師がいる。"])}
    wide = write_vectors(tmp_path / "wide.vec", THEMES)
    with pytest.raises(InputError, match="mixed widths"):
        built(tmp_path, vectors=[wide, tmp_path / "narrow.vec"], **options)
    with pytest.raises(UsageError, match="counts text alone"):
        built(tmp_path, vectors=wide, method="paper", **options)


def test_sudachi_synonyms_join_abbreviations_but_not_synonyms(tmp_path):
    rows = [
        ("0,1,0,0,0", "携帯電話機"),
        ("0,1,0,2,0", "携帯"),
        ("0,2,0,0,0", "移動電話"),
        ("1,1,0,1,0", "MPH"),
    ]
    (tmp_path / "synonyms.txt").write_text(
        "".join(f"000001,1,{flags},(),{word},,\n" for flags, word in rows), "utf-8"
    )
    text = texts(tmp_path / "text.jsonl", ["携帯と携帯と移動電話と移動電話とMPHがある。"])
    assert built(tmp_path, text=text, dictionary=tmp_path / "synonyms.txt").aliases == {"携帯電話機": "携帯"}
