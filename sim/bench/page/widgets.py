"""The small parts that every pane is made of."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nicegui import ui

from sim.bench.work.wording import page_words
from sim.bench.work.wording import sentence_case as sentence_case
from sim.core.errors import InputError
from sim.core.text import left_to_right

FIELD = "dense outlined stack-label hide-bottom-space no-error-icon"
for _kind in (ui.select, ui.dialog):  # or each would take a third of a second to open or close
    _kind.default_props("transition-duration=0")


def add_style() -> None:
    ui.add_css(Path(__file__).with_name("bench.css").read_text("utf-8"))
    script = Path(__file__).with_name("bench.js").read_text("utf-8")
    ui.add_head_html(f'<script type="module">{script}</script>')


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "") -> ui.label:
    return ui.label(left_to_right(words)).classes(classes)


def heading(words: str) -> ui.label:
    return text(words, "heading").props("role=heading aria-level=2")


def _telling(click: Callable[[], Any]) -> Callable[[], Any]:
    """So that no button's refusal goes unsaid."""

    def clicked() -> Any:
        with refusals_told():
            return click()

    return clicked


def button(label: str, click: Callable[[], Any], main: bool = False, icon: str = "") -> ui.button:
    made = ui.button(label, on_click=_telling(click), color=None, icon=icon or None)
    return made.props("no-caps unelevated dense").classes("main" if main else "plain")


def icon_button(icon: str, label: str, click: Callable[[], Any]) -> ui.button:
    made = ui.button(icon=icon, on_click=_telling(click), color=None).props("flat round dense")
    set_props(made, {"aria-label": label, "title": label})
    return made.classes("icon")


def set_props(element: ui.element, props: dict[str, Any]) -> None:
    """Never as a string of props, in which a name could end its quotes. None removes one."""
    for name, value in props.items():
        if element.props.get(name) != value:
            element.props.set_optional(name, value)


def set_class(element: ui.element, name: str, on: object) -> None:
    element.classes(add=name if on else None, remove=None if on else name)


@contextmanager
def refusals_told() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        # A fault at a field is on the page already, with the way to it.
        own = [fault for fault in error.faults if not fault.keys] or error.faults
        tell(page_words(*own[:3]), refusal=True)


def tell(words: str, refusal: bool = False) -> None:
    seconds = 15 if refusal else 5
    ui.notify(
        words,
        multi_line=True,
        close_button="Close",
        timeout=1000 * seconds,
        classes="refusal" if refusal else "told",
        textColor="inherit",  # Quasar's white overrules the style sheet, even in the dark.
    )


@contextmanager
def dialog(title: str) -> Iterator[ui.dialog]:
    """It belongs to the page, so that it outlasts the part that opened it."""
    with ui.context.client.content, ui.dialog(value=True) as made, box("dialog"):
        set_props(made, {"aria-label": title})
        with box("line"):
            heading(title).classes("grow")
            icon_button("close", "Close", made.close)
        yield made
    made.on("hide", made.delete)
