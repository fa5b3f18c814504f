"""How long an edit on the bench takes to reach the goals and the chart, in a browser."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit

import sim
from benchmarks.measuring import Row, best_seconds
from sim.bench.results.tables import PAGE
from sim.core.toml import read_toml
from sim.design.loading import STARTER
from sim.engine.scenes import TRIALS
from tests.bench.driving import Designer, bench, context_of
from tests.browsers import BROWSER, NO_BROWSER, chromium

EDITS = 20
# From the Enter key until the frame after both the goals and the chart have changed.
_TIMER = """() => {
    const goals = () => document.querySelector('.goal-list').textContent
    const drawn = getElement(document.querySelector('.nicegui-echart')).chart
    const chart = () => drawn.getModel().getSeries()[0].getRawData()
    const old = [goals(), chart()]
    window.took = new Promise(done => document.addEventListener('keydown', event => {
        const look = () => goals() !== old[0] && chart() !== old[1]
            ? setTimeout(() => done(performance.now() - event.timeStamp))
            : requestAnimationFrame(look)
        look()
    }, {capture: true, once: true}))
}"""
# A fight that is even, so that it is sampled to the limit, and then a long search.
_BUSY = """
[[goals]]
name = "Even"
question = "scene"
a = "20 Agent"
b = "20 Agent"
metric = "p_win_a"
min = "50%"
"""


def _copies(named: dict[str, Any], times: int) -> dict[str, Any]:
    return {f"{name}{n or ''}": each for n in range(times) for name, each in named.items()}


def _write(folder: Path, times: int, more: str = "") -> sim.Design:
    """The starter, with this many times its rows, weapons, armor, characters, scenes and goals."""
    values = read_toml(STARTER.read_text("utf-8"))
    for game, key in (
        *(("classified", x) for x in ("weapons", "armor", "characters")),
        ("hero", "characters"),
    ):
        values[game][key] = _copies(values[game][key], times)
    for key in ("scenes", "goals"):
        copies = _copies({each["name"]: each for each in values[key]}, times)
        values[key] = [each | {"name": name} for name, each in copies.items()]
    values["classified"]["rules"]["die"] = 100 * times
    header, *rows = (
        line.split(",", 3) for line in STARTER.with_name("locations.csv").read_text().splitlines()
    )
    lines = [
        f"{int(first) + 100 * n},{int(last) + 100 * n},{name}{n or ''},{ratings}"
        for n in range(times)
        for first, last, name, ratings in rows
    ]
    (folder / "locations.csv").write_text("\n".join([",".join(header), *lines]))
    (folder / "design.toml").write_text(tomlkit.dumps(values) + more)
    return sim.load(folder)


def _direct(design: sim.Design) -> float:
    start = time.perf_counter()
    sim.check(design)
    sim.classified.sweep(design, weapon=[*design.weapons][:PAGE], toughness=5, cool=0, exact=True)
    return 1000 * (time.perf_counter() - start)


def _edit(user: Designer, rating: int) -> float:
    """Of the chest, which moves a goal and the chart."""
    user.cell("D4").click()
    user.page.keyboard.press("F2")
    user.cell("D4").locator("input").fill(str(rating))
    user.page.wait_for_timeout(200)
    user.page.evaluate(_TIMER)
    user.page.keyboard.press("Enter")
    took = float(user.page.evaluate("window.took"))
    user.page.wait_for_timeout(200)  # so that the browser's last work doesn't slow the baseline
    return took


def _row(browser: Any, work: str, times: int, busy: bool = False) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        design = _write(Path(scratch), times)
        _write(Path(scratch), times, _BUSY if busy else "")
        with bench(scratch) as server, context_of(browser) as context:
            user = Designer(context, server.address)
            user.chart("Exact")
            user.page.wait_for_timeout(4_000)  # for the other processes' imports
            if busy:
                user.tab("Tune")
                user.pick("At most", "600 s")
                user.button("Tune").click()
                user.tab("Sheets")
                user.page.wait_for_timeout(3_000)
            turns = [(_direct(design), _edit(user, rating)) for rating in (2, 4) * (EDITS // 2)]
            if busy:
                assert "so far" in user.page.locator(".goals").inner_text()
                user.tab("Tune")
                user.button("Stop").click()
    direct, usual = map(statistics.median, zip(*turns, strict=True))
    worst, allowed = max(took for _, took in turns), 3 * direct + 100
    measured = f"{usual:.0f} ms, at worst {worst:.0f}; allowed 3 × {direct:.0f} + 100"
    return Row(work, measured, usual / allowed, most=1)


def _sampled_row(browser: Any) -> Row:
    def turn(rating: int) -> tuple[float, float]:
        rough = _edit(user, rating)
        user.chart(sharp)
        direct = best_seconds(lambda: sim.classified.scene(design), rounds=1)[0]
        return rough, 1000 * direct

    sharp = f"Sampled, {TRIALS:,} trials"
    with tempfile.TemporaryDirectory() as scratch:
        design = _write(Path(scratch), 1)
        with bench(scratch) as server, context_of(browser) as context:
            user = Designer(context, server.address)
            user.page.locator(".views").get_by_role("tab", name="Scenes", exact=True).click()
            user.chart(sharp)
            turns = [turn(rating) for rating in (2, 4) * (EDITS // 2)]
    rough, direct = map(statistics.median, zip(*turns, strict=True))
    measured = f"{rough:.0f} ms; `scene` takes {direct:.0f} to give the final figures"
    return Row(
        "An edit, to the first rough chart of the starter's scenes", measured, rough / direct
    )


def rows() -> Iterator[Row]:
    assert BROWSER, NO_BROWSER
    with chromium() as browser:
        for size, times in (("the starter", 1), ("ten times the starter", 10)):
            yield _row(browser, f"An edit, on {size}", times)
            yield _row(browser, "The same, while a tune and a scene run", times, busy=True)
        yield _sampled_row(browser)
