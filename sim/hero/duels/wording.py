"""The working that a trace shows. Each phrase follows a fighter's name."""

from sim.core.text import count
from sim.hero.attack import Attack
from sim.hero.damage import (
    BAND_MEANINGS,
    BANDS,
    defenses,
    is_knocked_out,
    recovery_band,
)
from sim.hero.duels.to_hit import BASE, roll_needed
from sim.hero.rolling import HALF_DIE, stun_multiplier
from sim.hero.rules import HeroRules


def to_hit(faces: list[int], ocv: int, dcv: int, stunned: bool) -> str:
    needed, plain = roll_needed(ocv, dcv), BASE + ocv - dcv
    working = f"{BASE} + OCV {ocv} - {'Stunned ' * stunned}DCV {dcv}"
    if needed != plain:
        working += "; a 3 always hits" if needed > plain else "; an 18 always misses"
    return f"rolls {'+'.join(map(str, faces))} = {sum(faces)}, needing {needed} or less ({working})"


def damage_roll(rules: HeroRules, attack: Attack, faces: list[int], stun: int, body: int) -> str:
    parts = [" ".join(map(str, faces[: attack.dice]))] if attack.dice else []
    if attack.half:
        face = faces[attack.dice]
        parts.append(f"half die {face} (counts {HALF_DIE[face - 1]})")
    if attack.killing:
        parts.append(f"multiplier die {faces[-1]} (×{stun_multiplier(rules, faces[-1])})")
    shown = f": {', '.join(parts)}" if parts else ""
    return f"rolls {attack}{shown}, for {stun} STUN and {body} BODY"


def taken(
    rules: HeroRules,
    attack: Attack,
    rolled: tuple[int, int],
    defense: tuple[int, int],
    through: tuple[int, int],
) -> str:
    against = [int(each) for each in defenses(rules, attack.killing, *defense)]
    raised = ", raised to the BODY taken" * (through[0] > max(rolled[0] - against[0], 0))
    resistant = f", {defense[1]} of it resistant" * attack.killing
    return (
        f"takes {through[0]} STUN ({rolled[0]} - {against[0]}{raised}) "
        f"and {through[1]} BODY ({rolled[1]} - {against[1]}), "
        f"with {'ED' if attack.energy else 'PD'} {defense[0]}{resistant}"
    )


def dead(body_left: int, body: int) -> str:
    return f"is dead, at {body_left} BODY of a starting {body}"


def band(stun: int) -> str:
    index = int(recovery_band(stun))
    return f'band "{BANDS[index]}", {BAND_MEANINGS[index]}'


def new_band(before: int, stun: int) -> str:
    moved = is_knocked_out(stun) and recovery_band(stun) != recovery_band(before)
    return f"; now in {band(stun)}" if moved else ""


def wakes(seconds: int) -> str:
    return f"wakes {count(seconds, 'second')} after falling" if seconds else "wakes at once"
