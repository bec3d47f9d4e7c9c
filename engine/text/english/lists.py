"""Closed lists of English words (model-written), as a table from a word's hash to its flags."""

from collections import defaultdict

from kanrengo.engine.kernels import Ints
from kanrengo.engine.text.english.words import table_of, word_hash

NEVER_LAST = 1  # abbreviations that never end a sentence
LEADING = 2  # those that stand before a name
TRAILING = 4  # those that often end one
NUMBERED = 8  # words that are abbreviations only before a number
DATE = 16
DATE_OR_NAME = 32
PERIOD = 64
UNIT = 128  # after a number
VAGUE = 256  # adjectives that are no part of a keyphrase
EPONYMOUS = 512  # nouns that a possessive makes a name of: Parkinson's disease
ASIDE = 1024  # never nouns, whatever they look like
COURTESY = 2048  # nor are these, with or without a capital

_SHORT_MONTHS = "jan feb mar apr jun jul aug sep sept oct nov dec"
_LISTS = {
    NEVER_LAST: "e.g i.e cf vs viz approx incl esp",
    LEADING: "mr mrs ms dr prof st mt gen gov sen lt col sgt capt cmdr adm maj rev hon pres messrs dept univ",
    TRAILING: "etc al inc ltd co corp bros jr sr ave blvd rd a.m p.m wt resp spp sp ed eds ft oz lb lbs ibid",
    NUMBERED: f"""fig figs eq eqs eqn no nos vol vols p pp ref refs sec sect ch chap tab art ca op
        {_SHORT_MONTHS}""",
    DATE: """january february september october november december monday tuesday wednesday thursday friday
        saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays sundays today tonight
        yesterday tomorrow a.m p.m o'clock""",
    DATE_OR_NAME: f"march april may june july august {_SHORT_MONTHS}",
    PERIOD: """year years month months week weeks day days hour hours minute minutes decade decades
        century centuries""",
    UNIT: """percent cent times second seconds s ms sec min h hr hrs am pm bc ad bce ce nm μm um mm cm m km ft
        inch inches foot feet yard yards mile miles metre metres meter meters kilometre kilometres kilometer
        kilometers mph mg g kg lb lbs oz gram grams kilograms ton tons tonnes ml l litres liters mol
        mmol wt vol ppm pa kpa mpa gpa psi hz khz mhz ghz rpm v mv kv ma w kw mw gw kwh j
        kj ev kev k db kb mb gb tb degree degrees dollars euros yen pounds""",
    VAGUE: """other such many much several few fewer more most less least own same various certain different
        numerous particular possible former latter last next previous following above aforementioned
        respective corresponding further additional entire whole overall only new novel recent present
        proposed important significant considerable main key good better best excellent typical usual""",
    EPONYMOUS: """disease syndrome law laws theorem principle equation equations constant modulus ratio rule
        paradox lymphoma sarcoma palsy algorithm""",
    ASIDE: "e.g i.e cf vs viz etc et al ibid approx resp",
    COURTESY: "please thanks hi hello hey sorry okay ok",
}


def _flags() -> Ints:
    flags: dict[int, int] = defaultdict(int)
    for flag, words in _LISTS.items():
        for word in words.split():
            flags[word_hash(word)] |= flag
    return table_of(flags, 4096)


FLAGS = _flags()
