"""A real browser. HITLAB_BROWSER names one that is not on the PATH."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

_NAMES = (os.environ.get("HITLAB_BROWSER"), "chromium", "chromium-browser", "google-chrome")
BROWSER = next(filter(None, map(shutil.which, filter(None, _NAMES))), None)
NO_BROWSER = "found no Chromium or Chrome on the PATH or in HITLAB_BROWSER"


@contextmanager
def chromium():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    # With no graphics card, Chromium emulates one. It also draws an address bar that nobody sees.
    quiet += ["--disable-gpu", "--disable-software-rasterizer"]
    quiet += ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=quiet)
        yield browser
        browser.close()
