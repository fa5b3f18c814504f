"""Attacks as character sheets print them."""

from sim.hero.attack_text import parse_attack
from tests.advice.following import cases, follow, refusal

AS_IN = r"as in (.*)"


def out(part):
    return f'"{part}" would change the hit and isn\'t modelled; take it out', ""


@cases(
    ("RKA 2d6«, Autofire (5 shots; +1/2)»", *out("Autofire")),
    ("HKA 2d6«, Reduced Penetration»", *out("Reduced Penetration")),
    ("RKA 1d6«, Penetrating (+1/2)»", *out("Penetrating")),
    ("Blast 8d6«, Double Knockback (+3/4)»", *out("Double Knockback")),
    ("Blast 8d6«; No Knockback (-1/4)»", *out("No Knockback")),
    ("Blast 8d6«, Explosion (+1/2)»", *out("Explosion")),
    ("Blast 8d6«; Reduced By Range (-1/4)»", *out("Reduced By Range")),
    ("Blast 8d6«; Activation Roll 14- (-1/2)»", *out("Activation Roll")),
    ("Blast 8d6«, Constant (+1/2)»", *out("Constant")),
    ("4d6 NND«, Does BODY (+1)»", *out("Does BODY")),
    ("Blast 4d6, «AVAD (Power Defense; +1)»", r'"AVAD" .* write (\w+)'),
    ("Blast 4d6, «BOECV»", r'"BOECV" .* write (\w+)'),
    ("8d6, «Armor Piercing (x2; +1/2)»", r"write (\w+) once"),
    ("8d6, «AP, Armor Piercing»", r"write (\w+) once"),
    ("«STR + 4d6»", rf'"STR \+" .* {AS_IN}'),
    ("«8d6 +v/5»", AS_IN),
    ("«Offensive Strike +4d6»", AS_IN),
    ("«Drain STR 3d6»", r'"Drain" .* such as (.*)'),
    ("«Sight Group Flash 4d6»", r'"Flash" .* such as (.*)'),
    ("«Blast 8d6 + 2d6»", AS_IN),
    ("«2d6 w/STR»", AS_IN),
    ("HKA 2d6« (1d6 w/STR)»", "write only the dice to roll", ""),
    ("«2d6, RKA»", AS_IN),
    ("«RKA 2d6, Increased STUN Multiplier (+1/4)»", AS_IN),
    ("8d6« +1 STUNx»", "take it out", ""),
    ("«8d6 +1 STUNx»", "such as (.*)"),
    ("2d6K +«101» STUNx", r"limit of (\d+)"),
    ("«2d6 + 1» AP", r"no spaces, as in (\S+),"),
    ("8d6 «- 40 AP»", r"points as in (.*)"),
    ("Claws: 2d6 «»", r"such as \w+, (\w+)"),
    ("«Energy Sword: »HKA 2d6", "take the name out", ""),
    ("Energy Sword: HKA 2d6 «»", r'the name says "(\w+)"'),
    ("Blast 8d6 (PD«»", "close it", ")"),
    ("«Blast 8d6, Sparkly (+1/4)»", r'unknown word "sparkly"; write an attack like (\w+)'),
)
def test_an_attacks_advice_is_read(case):
    assert follow(parse_attack, *case)


def test_the_parts_that_are_not_modelled_are_named_together():
    said = refusal(parse_attack, "RKA 2d6, Autofire, Penetrating").splitlines()
    assert len(said) == 2 and ': "Autofire"' in said[0] and ': "Penetrating"' in said[1]
