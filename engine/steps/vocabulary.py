"""Closed lists of words by which steps are recognised (model-written)."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _terms(text: str) -> frozenset[str]:
    return frozenset(term.strip() for term in text.split(","))


PROCESS_TAGS = _words("ACT MAN TRAN TRANS")
AUXILIARIES = _words("is are was were be been being has have had having do does did")
MODALS = _words("can could may might should would must will shall cannot")
NEGATIONS = _words("not never no without neither nor")
HABITS = _words("usually generally commonly often normally conventionally traditionally frequently widely")

# In "sintering was carried out at 900 °C" the step is the subject.
LIGHT_VERBS = _words(
    """carried performed conducted done applied run ran executed lasted last continued proceeded proceed
    occurred took accomplished achieved realized realised completed implemented undertaken made employed
    used set fixed chosen selected varied ranged repeated started began"""
)
# These never take a temperature or time away from the step before them.
PASSING_VERBS = _words(
    """using containing including followed following according resulting resulted obtained obtain obtaining
    give giving gave yield yielding yielded afford affording afforded get produce producing form forming
    ranging varying equipped lined based corresponding consisting consisted composed ensure ensuring avoid
    prevent allow allowed allowing flowing reach reaching remaining starting depending shown described
    mentioned denoted named labeled labelled designated achieve make let subjected underwent undergo preset
    desired given selected specified"""
)
# Verbs that the thesaurus has as no process, but which are one with a temperature or a time.
HOLDING_VERBS = _words(
    """left stand rest sit settle retained remained raised increased lowered decreased brought elevated
    reached raising increasing decreasing dwelled dwell vacuumed equilibrated subjected"""
)
BEFORE_BARE_VERB = _words("allowed left let continued kept made permitted")
REPORTING_VERBS = _words("studied evaluated assessed noted seen shown presented given listed taken achieved")
MAKING_VERBS = _words(
    """prepare synthesize synthesise obtain produce fabricate yield give afford get form synthesis
    preparation fabrication"""
)
CLAUSE_OPENERS = _words("; : then when where which while whereas until because that once although if")
# A gas before any other noun is no atmosphere.
AFTER_GAS = _words(
    """atmosphere atmospheres flow gas gases stream environment oven furnace condition conditions protection
    purge mixture ambient chamber drying tube induction flux blanket glove glovebox pressure arc freeze"""
)

# Concepts of the thesaurus. Each stands for all that is narrower too.
THERMAL = _terms("heat treating, heating, cooling, drying, melting, rolling, forging, extruding, hot working")
HOLDING = _terms("holding, soaking")
COOLING = _terms("cooling, quenching")
INGREDIENT_EVENTS = _terms("mixing, dissolving, dispersing, adding, dripping, suspending, pouring, injecting")
COMBINING = INGREDIENT_EVENTS | _terms("grinding, melting, stirring, reacting, encapsulating, assembling")
INSTRUMENT_PROGRAM = _terms("heating, cooling, holding, collecting, degassing")
# Only these concepts themselves.
NO_STEPS = _terms(
    """action, applying, controlling, purchasing, selecting, supplying, repeating, labeling, sampling,
    introducing, producing, transforming, transition, phase transition, glass transition, ordering,
    softening, coarsening, nucleating, grain growth, bainitic transformation, martensitic transformation,
    phase separation, reverting, eutectic reaction, spinodal decomposition, expanding, contracting,
    shrinking, swelling, elongating, necking, buckling, distorting, devitrification, handling, tension"""
)
NEEDS_CONDITION = _terms(
    """preparing, synthesizing, fabricating, manufacturing, processing, holding, fixing, adjusting,
    reducing, covering, stabilizing, normalizing, drawing, separating, removing, modifying, refining,
    charging, discharging, cycling, loading, growing, concentrating, attaching, combining, extracting,
    deforming, decomposing, precipitating, activating, exposing, inserting, rotating, oxidizing, collecting,
    embedding, stacking, dispersing, isolating, packing, bonding, spreading, conditioning, shaping, doping,
    alloying, filtering, intercalating, crystallizing, condensing, wrapping, mounting, placing, treating"""
)
TESTS = _terms("cycling, charging, discharging, straining, lithiation, delithiation")

# A phrase made of these names no material.
GENERIC_FAMILIES = _terms(
    "semi-finished product, part, product, mixture, powder, sample, solution, nanomaterial"
)
GENERIC_CONCEPTS = _terms(
    """material, matter, substance, solid, liquid, compound, precursor, gel, film, thin film, catalyst,
    composite, nanocomposite, electrode, substrate, membrane, coating, fiber, batch, residue, reagent,
    reactant, chemical, raw material, starting material, blend, complex, foam, metal, oxide, polymer,
    ceramic, glass, salt, support, template, anode, cathode, electrolyte, separator, hydrogel, xerogel,
    aerogel, ion, atom, element, molecule, fluid, medium, ingredient, constituent, intermediate, acid,
    base metal, weld metal, species, framework, hybrid, bone, drug, active material, cell, battery, host,
    monomer, solute, impurity, current collector, molten metal"""
)
# "The steel" is a material, but the paper may have said which.
FAMILIES = _terms("steel, alloy, stainless steel, superalloy, aluminum alloy, titanium alloy, metallic glass")
BLENDS = _words("mixture mixtures slurry solution suspension blend paste ink")
# These are not the stuff that went before, and stay as written.
OBJECTS = _words("electrode anode cathode cell battery device separator electrolyte substrate")
