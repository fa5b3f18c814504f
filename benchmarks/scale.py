"""How time and memory grow with the job, and what a refusal costs."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import sim
from benchmarks.measuring import Row, best_seconds, hitlab
from sim.design.loading import STARTER

_STARTER = ("-d", STARTER)


def memory_rows() -> Iterator[Row]:
    for work, command, power in (
        ("12d6 attacks", ("sweep", "hero", "--attack", "12d6"), 8),
        ("d100 attacks", ("sweep", "classified"), 8),
        ("duels", ("fight", "Brick", "Blaster"), 7),
        ("scenes", ("scene", "classified", "--scene", "Five guards", "--effect", "all"), 6),
    ):
        few, many = (hitlab(*command, *_STARTER, "--trials", 10**p) for p in (power, power + 1))
        peaks = f"{many.megabytes:.0f} MB against {few.megabytes:.0f} MB"
        ratio = many.megabytes / few.megabytes
        yield Row(f"Peak memory, 10^{power + 1} {work} against 10^{power}", peaks, ratio, most=1.1)


def _sheet(folder: Path, rows: int) -> Path:
    path = folder / f"{rows}.csv"
    lines = (f"{n},place {n},{n % 9},{n % 7}" for n in range(1, rows + 1))
    path.write_text("\n".join(["Roll,Location,Blunt,Lethal", *lines]))
    return path


def _design(folder: Path, goals: int) -> Path:
    path = folder / f"{goals}.toml"
    goal = (
        '[[goals]]\nname = "goal {}"\nsystem = "hero"\nattack = "9d6"\nmetric = "p_ko"\nmax = 0.5\n'
    )
    path.write_text("format = 1\n" + "".join(map(goal.format, range(goals))))
    return path


def _tenfold(work: str, small: Callable[[], object], large: Callable[[], object]) -> Row:
    # The best of many short runs finds quiet spells that a long run can't, so take ten in a row.
    rounds = [best_seconds(*[small] * 10, large, rounds=1) for _ in range(7)]
    short, long = min(sum(each[:-1]) / 10 for each in rounds), min(each[-1] for each in rounds)
    # Ten times, with a fifth more for timing noise.
    return Row(work, f"{long * 1e3:,.0f} ms against {short * 1e3:.3g} ms", long / short, most=12)


def growth_rows() -> Iterator[Row]:
    design = sim.load()
    sweep = partial(sim.classified.sweep, design)
    yield _tenfold("Classified grid, 5,600 cells against 560", sweep, partial(sweep, df="1-80"))
    sweep = partial(sim.hero.sweep, design)
    yield _tenfold("HERO grid, 4,320 cells against 432", sweep, partial(sweep, con="11-20"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for rows in (12, 1_000):
            loads = (
                partial(sim.load, sheet=_sheet(folder, size), set={"die": size})
                for size in (rows, 10 * rows)
            )
            yield _tenfold(f"Sheet, {10 * rows:,} rows against {rows:,}", *loads)
        loads = (partial(sim.load, _design(folder, goals)) for goals in (100, 1_000))
        yield _tenfold("Design, 1,000 goals against 100", *loads)
    for work, command in (
        ("Classified", ("sweep", "classified", "--df", "1-500", "--toughness", "1-200")),
        ("HERO", ("sweep", "hero", "--dc", "1-10", "--defense", "1-500", "--con", "1-100")),
    ):
        share = ("--resistant", "50%") * (work == "HERO")
        for style in ("table", "csv"):
            run = hitlab(*command, *share, *_STARTER, "--format", style)
            title = f"{work} grid at the limit of 1,000,000 cells, as {style}"
            yield Row(title, f"{run.seconds:.0f} s", run.megabytes, " MB", most=2000)


def _bomb(path: Path) -> Path:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book,
        book.open("xl/worksheets/sheet1.xml", "w", force_zip64=True) as part,
    ):
        part.writelines([b" " * 10**7] * 200)
    return path


def refusal_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "deep.toml").write_text("format = 1\nx = " + "[" * 900_000)
        classified = ("sweep", "classified", *_STARTER)
        for work, command in (
            ("A grid of 10^8 cells", (*classified, "--df", "1-10000", "--toughness", "1-1000")),
            ("TOML nested 900,000 deep", ("check", "-d", folder / "deep.toml")),
            (
                "A 2 MB workbook that unpacks to 2 GB",
                (*classified, "--sheet", _bomb(folder / "a.xlsx")),
            ),
            ("A sheet of 100,000 rows", (*classified, "--sheet", _sheet(folder, 100_000))),
        ):
            run = hitlab(*command, code=2)
            assert "limit" in run.errors, run.errors
            yield Row(work, f"{run.megabytes:.0f} MB, start-up included", run.seconds, " s", most=2)
