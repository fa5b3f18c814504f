"""Inversions: the milder table does the worse injury, at the same DF and location."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from sim.balance.audit.findings import Finding, by_use
from sim.balance.audit.scope import Scope, at_toughness
from sim.classified.sites import RowKinds, Site
from sim.core.text import count

_MOST_DFS = 8  # in a sentence


def inversions(scope: Scope) -> Iterator[Finding]:
    harshness = {table: _harshness(scope, table) for table in scope.tables}
    for mild, harsh in combinations(sorted(harshness, key=harshness.__getitem__), 2):
        # Lethal is meant to be the harsher of these two, whatever the sheet makes of it.
        if {mild, harsh} == {"blunt", "lethal"}:
            yield from _inversions(scope, "blunt", "lethal", "")
        elif harshness[mild][0] == harshness[harsh][0]:
            yield from _inversions(scope, mild, harsh, ", which is as harsh overall,")
        else:
            yield from _inversions(scope, mild, harsh, ", the harsher table overall,")


def _harshness(scope: Scope, table: str) -> tuple[int, int]:
    """Orders tables by their mean degree over the cells, then by their mean rating."""
    degrees = scope.total_degrees(table) @ scope.kind_faces
    return int(degrees), int(scope.ratings[table] @ scope.faces)


def _inversions(scope: Scope, mild: str, harsh: str, aside: str) -> Iterator[Finding]:
    sites = (Site.by_row(scope.part, table).for_one_hit() for table in (mild, harsh))
    kind_of_row = RowKinds.of(*sites).of_row.tolist()
    rows_by_kind: dict[int, list[int]] = {}
    for row in np.flatnonzero(scope.ratings[mild] != scope.ratings[harsh]).tolist():
        rows_by_kind.setdefault(kind_of_row[row], []).append(row)
    if not scope.dfs:
        return
    # By DF, Toughness and kind of row.
    inverted = np.array([scope.degrees(mild, df) > scope.degrees(harsh, df) for df in scope.dfs])
    worse = {
        kind: cells
        for kind, rows in rows_by_kind.items()
        if (cells := inverted[..., scope.kind_of_row[rows[0]]]).any()
    }
    places = {scope.locations.row_locations[row] for kind in worse for row in rows_by_kind[kind]}
    used = [scope.uses(mild, df) + scope.uses(harsh, df) for df in scope.dfs]
    in_order = sorted(range(len(used)), key=lambda at: -used[at])
    toughness = np.array(scope.toughness)
    # Among effects, a higher degree need not be the worse one.
    injury = "a higher degree of injury" if scope.part.effects else "a worse injury"
    for kind, cells in worse.items():
        rows = rows_by_kind[kind]
        in_mild, in_harsh = (scope.ratings[table][rows[0]] for table in (mild, harsh))
        dfs = [at for at in in_order if cells[at].any()]
        dfs[:_MOST_DFS] = sorted(dfs[:_MOST_DFS])
        cases = {f"DF {scope.dfs[at]}": toughness[cells[at]].tolist() for at in dfs}
        others = len(places) - len({scope.locations.row_locations[row] for row in rows})
        also = f", as at {count(others, 'other location')}," if others else ","
        sentence = (
            f"At {scope.places(rows)}{also} {mild} (rating {in_mild}) does {injury} than "
            f"{harsh} (rating {in_harsh}){aside} at the same DF, in {cells.sum():,} of "
            f"{count(cells.size, 'case')}: {at_toughness(cases, _MOST_DFS, brief=True)}."
        )
        size = float(cells.mean())
        # It reads as a mistake however rarely it shows, so it starts from a high weight.
        weight = 0.4 + 0.3 * size + 0.3 * scope.faces[rows].sum() / scope.die
        yield Finding("inversion", sentence, size, by_use(weight, max(used[at] for at in dfs)))
