"""A finding, and the order in which findings are shown."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    kind: str
    sentence: str
    size: float  # its main number; NaN if it has none
    weight: float  # how much it should matter to a designer, from 0 to about 1
    system: str = "classified"


def by_use(weight: float, used: int) -> float:
    """A finding sets two cells side by side. `used` is how many of them a weapon strikes in."""
    return weight * (1 + used) / 3


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """By weight. So that the top is varied, a kind's second counts half, its third a third ..."""
    seen: Counter[tuple[str, str]] = Counter()
    scored = []
    for finding in sorted(findings, key=lambda finding: -finding.weight):
        seen[finding.system, finding.kind] += 1
        scored.append((finding.weight / seen[finding.system, finding.kind], finding))
    return [finding for _, finding in sorted(scored, key=lambda pair: -pair[0])]
