"""Random edits, outside changes, undo, redo, restarts and saves, beside a plain model of them."""

import random

import pytest

import sim
from sim.bench.work import editing, naming
from sim.bench.work.differences import clashes, differences
from sim.core.toml import comments
from tests.bench.cellar import SHEET, TEXT, Work, write

SEEDS = [5, 17, 22, 107]
DESIGN = TEXT.replace("toughness =", 'weapons_sheet = "w.csv"\ntoughness =', 1).replace(
    "df = 4 }\n",
    'df = 4 }\n# Odd ones.\nsap = {table="blunt", df=1}  # soft\nawl.table = "sharp"\nawl.df = 2\n',
)
LIST = (
    'Arms;;;\r\nWeapon;Table;DF;Note\r\n"Club"; Blunt ;2;é\r\n'
    'Dirk;Sharp;4\nEpee;Sharp;6;"a;b"\r\nFoil;Sharp;8;'
)
WEAPONS = ("classified", "weapons")
FILES = ("design.toml", "w.csv")


class Designer:
    """`wanted` is each weapon's DF. No name or DF is used twice, so none is there by chance."""

    def __init__(self, folder, seed):
        self.folder, self.random, self.number = folder, random.Random(seed), 10
        (folder / "w.csv").write_bytes(LIST.encode("cp1252"))
        self.work = Work(write(folder, DESIGN.replace("\n", "\r\n", 9), SHEET))
        self.wanted, self.undos, self.redos = self.shown(), [], []
        self.first, self.open_in_spreadsheet = self.files(), None

    def files(self):
        return [(self.folder / name).read_bytes() for name in FILES]

    def shown(self):
        return {name.lower(): df for name, df in self.work.design.weapons.items()}

    def fresh(self):
        self.number += 1
        return self.number

    @property
    def tab(self):
        return self.work.draft.tabs["w.csv", None]

    def rows(self):
        return {line: cells for line, cells in self.tab.lines.items() if line > 2}

    def edit(self):
        draft, new, pick = self.work.draft, self.fresh(), self.random.choice
        name, wanted, rows = f"w{new}", dict(self.wanted), self.rows()
        key, line = pick(list(draft.in_draft(WEAPONS))), pick(list(rows))
        listed, kind = rows[line][0].lower(), self.random.randrange(10)
        if kind == 0:
            change, wanted[key] = editing.value_set(draft, (*WEAPONS, key, "df"), new, key), new
            if key == "pipe" or "df_range" in draft.in_draft((*WEAPONS, key)):
                return
        elif kind == 1:
            change = naming.renamed(draft, (*WEAPONS, key), name).change
            wanted[name] = wanted.pop(key)
        elif kind == 2:
            entry = {"table": "blunt", "df": new}
            change, wanted[name] = editing.value_set(draft, (*WEAPONS, name), entry, name), new
        elif kind == 3:
            change = editing.value_set(draft, (*WEAPONS, key), None, key)
            del wanted[key]
        elif kind == 4:
            change, wanted[listed] = (
                editing.cells_typed(draft, self.tab, {(line, 2): str(new)}),
                new,
            )
        elif kind == 5:
            change = editing.cells_typed(draft, self.tab, {(line, 0): name})
            wanted[name] = wanted.pop(listed)
        elif kind == 6:
            cells = {0: name, 1: "Sharp", 2: str(new)}
            change, wanted[name] = editing.row_inserted(draft, self.tab, line, cells), new
        elif kind == 7 and len(rows) > 2:
            change = editing.row_removed(draft, self.tab, line)
            del wanted[listed]
        elif kind == 8 and self.tab.text((2, 3)):
            change = editing.column_removed(draft, self.tab, 3)
        else:  # a paste of the rows, and perhaps in another order, with one more
            pasted = [*rows.values(), {0: name, 1: "Blunt", 2: str(new)}]
            if pick([True, False]):
                self.random.shuffle(pasted)
            cells = {(y, x): row.get(x, "") for y, row in enumerate(pasted, 3) for x in range(4)}
            change, wanted[name] = editing.cells_typed(draft, self.tab, cells), new
        if draft.after(change).design:  # or it removed a weapon that is in use
            self.work.make(change)
            self.undos.append(self.wanted)
            self.wanted, self.redos = wanted, []

    def undo(self):
        if self.undos:
            self.work.undo()
            self.redos.append(self.wanted)
            self.wanted = self.undos.pop()

    def redo(self):
        if self.redos:
            self.work.redo()
            self.undos.append(self.wanted)
            self.wanted = self.redos.pop()

    def save(self):
        self.open_in_spreadsheet = self.files()[1]
        self.work.save()
        assert {x.lower(): df for x, df in sim.load(self.folder).weapons.items()} == self.wanted
        assert not differences(self.work.draft)

    def restart(self):
        listed, clashing = self.work.changes, [x.words for x in clashes(self.work.draft)]
        self.work = Work(self.folder / "design.toml")
        assert self.work.changes == listed
        assert [x.words for x in clashes(self.work.draft)] == clashing
        self.undos, self.redos, self.first, self.open_in_spreadsheet = [], [], self.files(), None


@pytest.mark.parametrize("seed", SEEDS)
def test_undoing_everything_and_saving_gives_back_the_files(tmp_path, seed):
    it = Designer(tmp_path, seed)
    steps = [it.edit] * 12 + [it.undo] * 4 + [it.redo] * 2 + [it.save] * 4 + [it.restart]
    for step in it.random.choices(steps, k=20):
        step()
        assert it.shown() == it.wanted and not clashes(it.work.draft)
    while it.work.undos:
        it.work.undo()
    it.work.save()
    assert it.files() == it.first


def change_outside(it):
    """Gives the DFs that it typed."""
    path, new, kind = it.folder / "w.csv", it.fresh(), it.random.randrange(6)
    title, header, *rows = path.read_bytes().decode("cp1252").splitlines()
    index, typed = it.random.randrange(len(rows)), {}
    if kind == 0:
        with (it.folder / "design.toml").open("a") as file:
            file.write(f"# Note {new}\n")
        return typed
    if kind == 1:
        cells = rows[index].split(";")
        rows[index], typed = ";".join([*cells[:2], str(new), *cells[3:]]), {cells[0]: new}
    elif kind == 2:
        it.random.shuffle(rows)
    elif kind == 3:
        rows.insert(index, f"w{new};Sharp;{new}")
        typed = {f"w{new}": new}
    elif kind == 4:  # cut short for a moment
        path.write_bytes(path.read_bytes()[:30])
        it.work.follow()
    elif it.open_in_spreadsheet:
        path.write_bytes(it.open_in_spreadsheet)
        it.open_in_spreadsheet = None
        return typed
    it.open_in_spreadsheet = None
    path.write_bytes("\r\n".join([title, header, *rows]).encode("cp1252"))
    return {name.strip('"').lower(): df for name, df in typed.items()}


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_that_is_typed_here_or_in_the_file_is_lost(tmp_path, seed):
    it = Designer(tmp_path, seed)
    for step in it.random.choices([it.edit] * 5 + [None] * 3 + [it.save] * 2 + [it.restart], k=20):
        if step:
            step()
            assert it.shown() == it.wanted
            continue
        saved = {x.lower(): df for x, df in sim.load(tmp_path).weapons.items()}
        before, theirs = it.wanted, change_outside(it)
        it.work.settle()
        clashing, shown = clashes(it.work.draft), it.shown()
        if not clashing:
            # A row that was renamed here has the file's new DF under its new name.
            assert shown.keys() >= before.keys() and set(theirs.values()) <= set(shown.values())
            assert all(df in (before.get(x), *theirs.values()) for x, df in shown.items())
            assert all(
                saved.get(x, saved.get(y)) == before[x]
                for x in before
                for y in theirs
                if shown[x] != before[x]
            )
        said = " ".join(x.words for x in clashing)
        for name, df in before.items():
            is_mine = df not in saved.values()
            assert not is_mine or shown.get(name) == df or f": {df}" in said
        if clashing and it.random.random() < 0.5:
            it.restart()
        while clashing := clashes(it.work.draft):
            keeps = clashing[0].can_keep and it.random.random() < 0.5
            (it.work.keep if keeps else it.work.drop)(clashing[0])
        if not it.work.draft.design:
            return
        it.wanted = it.shown()
    notes = [x for x in comments((tmp_path / "design.toml").read_text()) if "Note" in x]
    it.save()
    assert set(notes) <= set(comments((tmp_path / "design.toml").read_text()))
