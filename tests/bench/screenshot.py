"""Takes the README's picture: `uv run python -m tests.bench.screenshot`."""

import tempfile

import sim
from tests.bench.driving import ROOT, Designer, bench, context_of
from tests.browsers import chromium

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        sim.init(folder)
        with bench(folder) as server:
            user = Designer(context_of(browser, device_scale_factor=1.5), server.address)
            user.type_in_cell("E12", "1")
            user.chart("thin bar")
            user.page.mouse.move(0, 0)
            user.page.wait_for_timeout(1_000)
            user.page.screenshot(path=ROOT / "docs" / "bench.png")
