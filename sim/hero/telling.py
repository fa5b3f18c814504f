"""One attack with real dice, told as events: what the traces of duels and of scenes share."""

from collections.abc import Callable, Iterator

from sim.engine.dice import Dice
from sim.engine.sampling import stream
from sim.hero import damage
from sim.hero.character import Character
from sim.hero.damage import Hit
from sim.hero.duels.to_hit import BASE, TO_HIT, current_dcv, roll_needed
from sim.hero.landing import ROLLS, lands, spots_by_roll
from sim.hero.narrate import narrate, narrate_location, narrate_roll
from sim.hero.rolling import DIE, attack_dice, dice_to_roll, rolled, total_of
from sim.hero.strikes import Setting, best_attack

Roll = Callable[..., list[int]]  # the faces of so many d6s, or of dice with as many sides as given
Told = tuple[str, str]  # an event, and its words after the fighter's name


def real_dice(seed: int, what: str) -> Roll:
    bits = stream(seed, what, 0)

    def roll(dice: int, sides: int = len(DIE)) -> list[int]:
        faces: list[int] = Dice("die", (tuple(range(1, sides + 1)),)).roll(bits, dice).tolist()
        return faces

    return roll


def roll_to_hit(
    setting: Setting, attacker: Character, target: Character, stunned: bool, roll: Roll
) -> tuple[bool, str]:
    """Whether it hits, and the working."""
    ocv, dcv = attacker.ocv, current_dcv(setting.rules, target.dcv, stunned)
    faces, needed, plain = roll(len(TO_HIT.dice)), roll_needed(ocv, dcv), BASE + ocv - dcv
    working = f"{BASE} + OCV {ocv} - {'Stunned DCV' if stunned else 'DCV'} {dcv}"
    if needed != plain:
        working += "; a 3 always hits" if needed > plain else "; an 18 always misses"
    text = f"rolls {'+'.join(map(str, faces))} = {sum(faces)}, needing {needed} or less ({working})"
    return sum(faces) <= needed, text


def roll_damage(
    setting: Setting, attacker: Character, target: Character, roll: Roll
) -> tuple[Callable[[tuple[int, int]], Hit], str]:
    """Gives the hit on a target with so much STUN and BODY left, and the dice in words.

    The location is rolled first, then the damage dice, then the multiplier.
    """
    (rules, locations), attack = setting, best_attack(setting, attacker.attacks, target)
    spot, lines = None, []
    if len(attacker.attacks) > 1:
        lines.append(f"Its best attack on this target is {attack}.")
    if lands(rules, attack):
        place = sum(roll(3)) - int(ROLLS[0])
        spot = spots_by_roll(locations, target.armor).at(place)
        lines.append(narrate_location(locations, place, attack, spot))
    sides = dice_to_roll(rules, attack)
    d6s = sides.count(len(DIE))
    faces = [*roll(d6s), *(roll(1, other)[0] for other in sides[d6s:])]
    found = rolled(rules, attack, total_of(attack_dice(rules, attack), faces), spot)
    lines += narrate_roll(rules, attack, faces, found)

    def on(before: tuple[int, int]) -> Hit:
        # The target stood when the dice were rolled, even if another hit has landed since.
        return damage.resolve(rules, attack, found, target.as_target(attack), before, was_out=False)

    return on, f"rolls damage. {' '.join(lines)}"


def tell_hit(hit: Hit) -> Iterator[Told]:
    """Of its target."""
    told, attack = narrate(hit), hit.attack
    defense = "mental defense" if attack.mental else "ED" if attack.energy else "PD"
    opening = "takes it." if attack.nnd else f"takes it on {defense}."
    yield (
        "damage",
        " ".join(filter(None, [opening, told.defenses, told.stun_taken, told.body_taken])),
    )
    if hit.stunned:
        yield "stunned", f"is Stunned. {told.stunned}"
    if hit.dead:
        yield "dead", f"is dead. {told.body_left}"
        return
    if hit.dying and not damage.is_dying(hit.before[1]):
        yield "dying", f"is dying. {told.body_left}"
    if hit.knocked_out:
        again = damage.is_knocked_out(hit.before[0])
        yield (
            ("deeper", f"is down already. {told.stun_left}")
            if again
            else ("knockout", f"falls. {told.stun_left}")
        )


def unstunned(attacks: bool) -> Told:
    return (
        "unstunned",
        f"stops being Stunned, {'and may attack' if attacks else 'which takes its Phase'}",
    )
