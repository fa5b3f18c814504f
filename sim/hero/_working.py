"""The working of one HERO hit, in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.core.text import count
from sim.hero import damage
from sim.hero.attack import Attack
from sim.hero.rolling import DIE_BODY, HALF_DIE, HALF_DIE_BODY, MULTIPLIERS, stun_multiplier
from sim.hero.rules import HeroRules


def _signed(number: int) -> str:
    return str(number).replace("-", "−")


def _sum(terms: Sequence[int], total: int) -> str:
    added = " + ".join(map(str, terms)).replace("+ -", "− ") or "0"
    if sum(terms) < total:
        return f"{added}, which stops at {total}"
    return f"{added} = {total}" if len(terms) > 1 else added


def dice_working(
    rules: HeroRules, attack: Attack, faces: Sequence[int], stun: int, body: int
) -> list[str]:
    whole, halves = faces[: attack.dice], faces[attack.dice : attack.dice + attack.half]
    terms = [*whole, *(HALF_DIE[face - 1] for face in halves)] or [0]
    terms += [attack.pips] if attack.pips else []
    lines = [f"The half die shows {face}, which counts {HALF_DIE[face - 1]}." for face in halves]
    if not attack.killing:
        bodies = [DIE_BODY[face - 1] for face in whole] + [HALF_DIE_BODY[f - 1] for f in halves]
        return [
            *lines,
            f"{attack} rolls {_sum(terms, stun)} STUN.",
            f"Its faces count {_sum(bodies, body)} BODY.",
        ]
    shown = MULTIPLIERS[rules.stun_multiplier][faces[-1] - 1]
    times = int(stun_multiplier(rules, faces[-1]))
    raised = f", raised to the least multiplier, {times}" if times > shown else ""
    return [
        *lines,
        f"{attack} rolls {_sum(terms, body)} BODY.",
        f"The multiplier die ({rules.stun_multiplier}) shows {faces[-1]}, which counts {shown}"
        f"{raised}: {body} × {times} = {stun} STUN.",
    ]


def defense_working(rules: HeroRules, hit: Mapping[str, Any]) -> list[str]:
    killing, lines = hit["kind"] == "killing", []
    against = damage.defenses(rules, killing, hit["defense"], hit["resistant"])
    for stat, stopped in zip(("stun", "body"), map(int, against), strict=True):
        amount, taken = hit[f"rolled_{stat}"], hit[f"{stat}_taken"]
        resistant = killing and stopped == hit["resistant"]
        through = max(amount - stopped, 0)
        raised = f", raised to the BODY taken: {taken}" if taken > through else ""
        lines.append(
            f"{amount} {stat.upper()} less {stopped} {'resistant ' * resistant}defense "
            f"leaves {through}{raised} {stat.upper()} taken."
        )
    return lines


def state_working(hit: Mapping[str, Any]) -> list[str]:
    stunned = "over CON {}: Stunned" if hit["stunned"] else "not over CON {}: not Stunned"
    awake, alive = "still conscious", "not dying"
    if hit["knocked_out"]:
        meaning = damage.BAND_MEANINGS[damage.BANDS.index(hit["recovery"])]
        awake = f"knocked out, band {hit['recovery']} ({meaning})"
    if hit["dead"]:
        alive = f"dead, at −{hit['body']} or less"
    elif hit["dying"]:
        alive = f"dying, and dead after {count(hit['turns_to_death'], 'Turn')}"

    def left(stat: str) -> str:
        taken, after = hit[f"{stat}_taken"], hit[f"{stat}_left"]
        return f"{stat.upper()} {_signed(after + taken)} − {taken} = {_signed(after)}"

    return [
        f"{hit['stun_taken']} STUN is {stunned.format(hit['con'])}.",
        f"{left('stun')}: {awake}.",
        f"{left('body')}: {alive}.",
    ]
