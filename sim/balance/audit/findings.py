"""A finding, and the order in which findings are shown."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

_PREFERRED = 3  # how much more a cell counts when a weapon uses it


@dataclass(frozen=True)
class Finding:
    kind: str
    sentence: str
    size: float  # its main number; NaN if it has none
    weight: float  # how much it should matter to a designer, from 0 to about 1
    system: str = "classified"


def weight_of(share: float, used: bool) -> float:
    return share if used else share / _PREFERRED


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """By weight, halved for each weightier finding of the same kind, so that the top is varied."""
    seen: Counter[tuple[str, str]] = Counter()
    scored = []
    for finding in sorted(findings, key=lambda finding: -finding.weight):
        scored.append((finding.weight * 0.5 ** seen[finding.system, finding.kind], finding))
        seen[finding.system, finding.kind] += 1
    return [finding for _, finding in sorted(scored, key=lambda pair: -pair[0])]
