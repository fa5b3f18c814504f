import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import InputError
from sim.hero.attack import Attack
from sim.hero.attack_text import parse_attack

SPELLINGS = {
    "12d6": "12d6", "12d6N": "12d6", "2d6K": "2d6K", "2D6 killing": "2d6K", "1d6+1K": "1d6+1K",
    "4d6-1K": "4d6-1K", "½d6K": "0.5d6K", "4½d6K": "4.5d6K", "2 1/2d6": "2.5d6",
    "1/2 d6": "0.5d6", "7.5d6": "7.5d6", "5½d6": "5.5d6", "1d3": "0.5d6", "0d6+1": "0d6+1",
    "½d6 + 2d6 + 1": "2.5d6+1", "1d6+1 HKA": "1d6+1K", "RKA 3d6": "3d6K", "1d6 KA": "1d6K",
    "2d6 − 1": "2d6-1", "12d6 energy": "12d6 energy", " 3 D 6  k  PHYSICAL ": "3d6K",
    "2d6K Energy": "2d6K energy", "d6": "1d6", "100d6": "100d6", "2d6+1d3K": "2.5d6K",
}  # fmt: skip


@pytest.mark.parametrize(("typed", "spelled"), SPELLINGS.items())
def test_every_notation_has_one_spelling(typed, spelled):
    assert str(parse_attack(typed)) == spelled


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("12", "bare number"),
        (12, "names no dice"),
        ("2d8", "not 2d8"),
        ("3.6d6", "fraction"),
        ("2¼d6", "fraction"),
        ("½d6+½d6", "two half dice"),
        ("2d3", "two half dice"),
        ("21/2d6", "ambiguous"),
        ("2-1/2d6", "after the dice"),
        ("3d6-1d6", "subtracted"),
        ("1 2d6", "number of dice"),
        ("2d6K normal", "both"),
        ("2d6 fire", "unknown word"),
        ("101d6", "limit of 100"),
        ("60d6+60d6", "limit of 100"),
        ("", "names no dice"),
    ],
)
def test_a_refusal_names_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_attack(typed)


def test_damage_classes_climb_the_killing_ladder():
    ladder = [str(Attack.of_dc(dc, "killing")) for dc in range(1, 7)]
    assert ladder == ["0d6+1K", "0.5d6K", "1d6K", "1d6+1K", "1.5d6K", "2d6K"]
    assert [parse_attack(attack).dc for attack in ladder] == [1, 2, 3, 4, 5, 6]
    others = ("12d6", "2.5d6", "3d6+1", "4d6-1K", "1.5d6+1K")
    assert [parse_attack(attack).dc for attack in others] == [12, None, None, None, None]


@given(
    st.builds(
        Attack, st.integers(0, 99), st.booleans(), st.integers(-9, 9), st.booleans(), st.booleans()
    )
)
def test_any_attack_survives_being_spelled_and_read(attack):
    assert parse_attack(str(attack)) == attack


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from([*"0123/.+-− ½²٣Kd", "d6", "d3", "1/2"])).map("".join))
def test_any_text_gives_an_attack_or_an_input_error(typed):
    with contextlib.suppress(InputError):
        attack = parse_attack(typed)
        assert parse_attack(str(attack)) == attack
