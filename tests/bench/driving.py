"""Running `hitlab bench`, and using its page as a designer would."""

import json
import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.bench.forking import fork_command

ROOT = Path(__file__).parents[2]
SCREEN = {"width": 1152, "height": 720}
# Python's resource tracker may speak of what a killed server held.
_USUAL = re.compile("until you press Ctrl-C|^stopped: terminated$|resource_tracker: There appear")
_NO_SERVER = re.compile("net::ERR_(CONNECTION_|EMPTY_RESPONSE)|Failed to fetch dynamically")


class Server(NamedTuple):
    address: str
    process: subprocess.Popen
    said: Path

    @contextmanager
    def new_workers_held(self):
        """As if they were still importing, so that a quick job can be cancelled."""
        self.said.with_name("hold").touch()
        yield
        self.said.with_name("hold").unlink()


@contextmanager
def bench(folder, *flags, as_typed=False):
    """`as_typed` starts it and its workers as a terminal would, which takes some seconds more."""
    arguments = ["bench", "--no-open", *flags]
    command = [sys.executable, "-m", "sim", *arguments]
    with tempfile.TemporaryDirectory() as scratch, open(said := Path(scratch, "said"), "w") as log:
        if as_typed or sys.platform != "linux":
            process = subprocess.Popen(
                command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True
            )
        else:
            process = fork_command(folder, arguments, said)
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:"), said.read_text()
            yield Server(address, process, said)
        finally:
            process.kill()
            process.wait()
            process.stdout.close()
            logged = [x for x in said.read_text().splitlines() if not _USUAL.search(x)]
            assert not logged, said.read_text()


def errors_in(context):
    """Those of its pages, as they come. A page may look for a server that a test has stopped."""
    errors = []

    def note(words):
        if not _NO_SERVER.search(words):
            errors.append(words)

    context.on("console", lambda message: message.type == "error" and note(message.text))
    context.on("weberror", lambda event: note(str(event.error)))
    return errors


class Designer:
    def __init__(self, context, address):
        self.page, self.errors, self.requests = context.new_page(), [], []
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", lambda x: x.type == "error" and self.errors.append(x.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.go_to(address)

    def go_to(self, address):
        self.page.goto(address)
        self.page.wait_for_function("window.did_handshake")

    def tab(self, name):
        """A pane comes before a view of its name."""
        self.page.get_by_role("tab", name=name, exact=True).first.click()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True).and_(self.page.locator(":read-write")).last

    def type_in(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")

    def pick(self, label, *options):
        self.page.locator(".q-select", has=self.page.get_by_text(label, exact=True)).last.click()
        for option in options:
            self.page.get_by_role("option", name=option, exact=True).click()
        if self.page.locator("[role=listbox][aria-multiselectable=true]").count():
            self.page.keyboard.press("Escape")
        self.page.get_by_role("listbox").wait_for(state="detached")

    def unfold(self, start):
        self.page.locator(".fold .q-item", has_text=start).first.click()

    def cell(self, address):
        column = ord(address[0]) - ord("A")
        return self.page.locator(f".sheet [row-id='{address[1:]}'] [col-id=c{column}]")

    def type_in_cell(self, address, text):
        self.cell(address).click()
        self.page.keyboard.press("F2")
        self.cell(address).locator("input").fill(text)
        self.page.keyboard.press("Enter")

    def paste(self, address, text):
        self.cell(address).click()
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("ControlOrMeta+V")

    def effect(self, name):
        return self.page.locator(".effect", has=self.page.get_by_text(name, exact=True))

    def open_effect(self, name):
        self.effect(name).click()
        self.page.locator(".effect-form", has_text=f'"{name}" ').wait_for()

    def goal(self, name):
        return self.page.locator(".goal", has_text=name)

    def chart(self, title):
        """Its options, once it has this in its title or the line below."""
        found = """title => {
            const drawn = document.querySelector('.nicegui-echart')
            const chart = drawn && getElement(drawn)?.chart
            const shown = chart?.getModel()?.option.title?.[0]
            const found = shown && (shown.text + shown.subtext).includes(title)
            return found && JSON.stringify(chart.getOption())
        }"""
        return json.loads(self.page.wait_for_function(found, arg=title).json_value())


def context_of(browser, **options):
    permissions = ["clipboard-read", "clipboard-write"]
    return browser.new_context(
        viewport=SCREEN, permissions=permissions, reduced_motion="reduce", **options
    )
