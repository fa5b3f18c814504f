import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.core.text import Names, guard_formula, unguard_formula

SLIPS = (
    "hnad/hand lethl/Lethal Location/Locations toughnes/toughness df-range/df_range mindf/min_df "
    "martial~arts/martial-arts epaule/Épaule p_1dl/p_1di p_odi/p_0di arms/arm bodies/body "
    "defence/defense armour/armor headd/head blumt/blunt left~amr/left~arm Dr~No/Dr.~No 5-e/5e"
)
OTHER_WORDS = (
    "Hand/head cool_pool/cool within/edition end/ed end/red shin/chin chain/chin "
    "left~arm/right~arm p_4di/p_3di p_2di/p_2di_plus 4e/5e max/min str/stun ego/ed rpd/pd pd/rpd "
    "hip/whip arm,~r./arm,~l. Orc~I/Orc~II goblin/goblin~a 1d6+1/1d6-1 1.5/15 12/21 "
    "Smasher/Slasher mouth/month stunt/stun right~ear/right~rear maul/mail -/_ "
    "upper~lip/upper~hip"
)


def pairs(text):
    return [pair.replace("~", " ").split("/") for pair in text.split()]


def hint(typed, *known):
    with pytest.raises(sim.InputError) as caught:
        Names("name", known).find(typed)
    return str(caught.value).split("; ")[1]


@pytest.mark.parametrize(("typed", "known"), pairs(SLIPS))
def test_a_slip_gets_a_suggestion(typed, known):
    assert hint(typed, "torso", known) == f'did you mean "{known}"?'


@pytest.mark.parametrize(("typed", "known"), pairs(OTHER_WORDS))
def test_another_word_gets_the_list(typed, known):
    assert hint(typed, "torso", known) == f"expected torso or {known}"


def test_a_slip_for_either_of_two_names_both():
    assert hint("had", "head", "torso", "hand") == 'did you mean "head" or "hand"?'


@pytest.mark.parametrize("text", ["-8", "+2", "-0.5", "-1,5", "-10%", "-.5", "-1,000.5"])
def test_a_signed_number_is_no_formula(text):
    assert guard_formula(text) == text == unguard_formula(f"'{text}")


@pytest.mark.parametrize("text", ["-4 skill", "=1+1", "=1", "+A1", "-1+2", "-", "-8\n", "'-8"])
def test_a_formula_gets_an_apostrophe(text):
    assert guard_formula(text) == f"'{text}"


@given(st.text("'=+-@\t1.,%a"))
def test_guarded_text_comes_back(text):
    assert unguard_formula(guard_formula(text)) == text


def test_a_modifier_is_saved_bare_and_an_older_copy_reads_the_same(write_design, tmp_path):
    text = 'format = 1\n[classified]\nsheet = "locations.csv"\ntables = ["blunt"]'
    sheet = "Roll,Location,Blunt,To hit\n1-20,Head,8,'-8\n21-100,Body,3,+1\n"
    older = sim.load(write_design(text=text, sheet=sheet))
    copy = sim.save(older, tmp_path / "copy")
    lines = copy.with_name("locations.csv").read_text("utf-8").splitlines()
    assert lines[1:] == ["1,20,Head,8,-8", "21,100,Body,3,+1"] and sim.load(copy) == older
