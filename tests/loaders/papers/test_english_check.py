import pytest

from kanrengo.errors import InputError
from kanrengo.loaders.papers.english import check_english


@pytest.mark.parametrize(
    "text",
    [
        "試料を800 °Cで焼きなました。",
        "Die Proben wurden bei 800 °C in einem Ofen geglüht.",
        "Les échantillons ont été recuits à 800 °C.",
        "Образцы отжигали при 800 °C.",
        "样品在真空中退火。",
    ],
)
def test_another_language_is_refused(text):
    with pytest.raises(InputError, match="not in English"):
        check_english(text, "a.txt")


@pytest.mark.parametrize("text", ["Anneal 2 h.", "The α-Fe of de la Torre was hard."])
def test_terse_english_is_taken(text):
    assert check_english(text, "a.txt") is None
