"""The forms of a Japanese verb or adjective, as MeCab cuts them: 狭かっ of 狭い, 届か of 届く."""

_ENDINGS = {
    "い": ["く", "かっ", "かろ", "けれ", "き"],
    "う": [*"わいえおっ"],
    "く": [*"かきけこいっ"],
    "ぐ": [*"がぎげごい"],
    "す": [*"さしせそ"],
    "つ": [*"たちてとっ"],
    "ぬ": [*"なにねのん"],
    "ぶ": [*"ばびべぼん"],
    "む": [*"まみめもん"],
    "る": [*"らりれろっよ", ""],  # the spelling does not tell the two classes apart, so both are given
}


def inflections(base: str) -> list[str]:
    return [base[:-1] + ending for ending in _ENDINGS.get(base[-1], ())] if len(base) > 1 else []
