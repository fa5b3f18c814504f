"""The working of an attack, in words, for `explain` and for traces."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.core.text import count
from sim.hero import damage
from sim.hero.attack import Attack
from sim.hero.damage import Amount, Hit
from sim.hero.rolling import DIE_BODY, HALF_DIE, HALF_DIE_BODY, Rolled, stun_multiplier
from sim.hero.rules import MULTIPLIERS, HeroRules


class Told(NamedTuple):
    """A sentence each."""

    stun_taken: str
    body_taken: str
    stunned: str
    stun_left: str
    body_left: str


def narrate_roll(
    rules: HeroRules, attack: Attack, faces: Sequence[int], rolled: Rolled
) -> list[str]:
    whole, halves = faces[: attack.dice], faces[attack.dice : attack.dice + attack.half]
    terms = [*whole, *(HALF_DIE[face - 1] for face in halves)] or [0]
    terms += [attack.pips] if attack.pips else []
    stun, body = int(rolled.stun), int(rolled.body)
    lines = [f"The half die shows {face}, which counts {HALF_DIE[face - 1]}." for face in halves]
    if not attack.killing:
        bodies = [DIE_BODY[face - 1] for face in whole] + [HALF_DIE_BODY[f - 1] for f in halves]
        lines.append(f"{attack} rolls {_sum(terms, stun)} STUN.")
        return [*lines, f"Its faces count {_sum(bodies, body)} BODY."]
    shown = MULTIPLIERS[rules.stun_multiplier][faces[-1] - 1]
    times = int(stun_multiplier(rules, faces[-1]))
    raised = f", raised to the least multiplier, {times}" if times > shown else ""
    return [
        *lines,
        f"{attack} rolls {_sum(terms, body)} BODY.",
        f"The multiplier die ({rules.stun_multiplier}) shows {faces[-1]}, which counts {shown}"
        f"{raised}: {body} × {times} = {stun} STUN.",
    ]


def narrate(hit: Hit) -> Told:
    stunned = "over CON {}: Stunned" if hit.stunned else "not over CON {}: not Stunned"
    stun_left, body_left = int(hit.stun_left), int(hit.body_left)
    awake = f"knocked out, {band(stun_left)}" if hit.knocked_out else "still conscious"
    return Told(
        _taken("STUN", hit.stun),
        _taken("BODY", hit.body),
        f"{hit.stun.now} STUN is {stunned.format(hit.target.con)}.",
        f"STUN {_less(stun_left, int(hit.stun.now))}: {awake}.",
        narrate_body(body_left, int(hit.body.now), int(hit.target.body)),
    )


def narrate_body(left: int, taken: int, full: int) -> str:
    state = "not dying"
    if damage.is_dead(left, full):
        state = f"dead, at −{full} or less"
    elif damage.is_dying(left):
        state = f"dying, and dead after {count(int(damage.turns_to_death(left, full)), 'Turn')}"
    return f"BODY {_less(left, taken)}: {state}."


def band(stun_left: int) -> str:
    index = int(damage.recovery_band(stun_left))
    return f"band {damage.BANDS[index]} ({damage.BAND_MEANINGS[index]})"


def _taken(stat: str, amount: Amount) -> str:
    clauses, before = [], amount.rolled
    for step in amount.steps:
        if step.always_told or step.result != before:
            clauses.append(f"{step.words.format(step.number)} {step.result}")
        before = step.result
    return f"{amount.rolled} {stat} {', '.join(clauses)} {stat} taken."


def _less(left: int, taken: int) -> str:
    return f"{left + taken} − {taken} = {left}".replace("-", "−")


def _sum(terms: Sequence[int], total: int) -> str:
    added = " + ".join(map(str, terms)).replace("+ -", "− ") or "0"
    if sum(terms) < total:
        return f"{added}, which stops at {total}"
    return f"{added} = {total}" if len(terms) > 1 else added
