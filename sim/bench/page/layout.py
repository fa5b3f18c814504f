"""The bench: the edits on the left, and their results on the right."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from nicegui import ui

from sim.bench.page import change_list, forms, goal_form, sheet_grid
from sim.bench.page.chart_results import ChartResults
from sim.bench.page.effect_form import EffectsPane
from sim.bench.page.fields import SOUGHT, Form, seeking
from sim.bench.page.goal_results import GoalResults
from sim.bench.page.messages import notice_words, show_messages
from sim.bench.page.simplifying import Simplifier
from sim.bench.page.state import Page
from sim.bench.page.tuning import Tuner
from sim.bench.page.widgets import (
    add_style,
    box,
    button,
    icon_button,
    set_class,
    set_props,
    tell,
    text,
)
from sim.bench.results import answers
from sim.bench.work.differences import differences
from sim.bench.work.listed import set_wherever_it_is
from sim.bench.work.typing_values import as_text
from sim.bench.work.workspace import Workspace
from sim.core.text import count


class _Pane(NamedTuple):
    icon: str
    build: Callable[[Form], object]
    game: str = ""  # that the design must have


def show_bench(workspace: Workspace) -> None:
    add_style()
    page = Page(workspace)
    ui.on("theme", lambda event: page.set(dark=event.args))
    _header(page)
    with box("bench"):
        _panes(page)
        with box("results", "main"):
            show_messages(page)
            with box("figures-now") as figures:
                GoalResults(page)
                ChartResults(page)
    page.follow(lambda: set_class(figures, "stale", page.is_out_of_date))


def _header(page: Page) -> None:
    workspace = page.workspace
    keys: dict[str, Callable[[], None]] = {
        "save": partial(change_list.save, page),
        "undo": workspace.undo,
        "redo": workspace.redo,
    }
    ui.on("shortcut", lambda event: keys[event.args]())
    with box("top", "header"):
        text("hitlab", "brand")
        name = text("", "design-name").props("role=heading aria-level=1")
        name.props["title"] = str(page.draft.file.path.resolve())
        status = text("", "muted grow status")
        against = ui.select(
            {False: "before the last edit", True: "the saved files"},
            value=False,
            on_change=lambda event: page.set(against_saved=event.value),
        )
        set_props(against, {"prefix": "Compare with", "aria-label": "Compare with"})
        against.props("dense borderless options-dense")
        undo = icon_button("undo", "Undo (Ctrl+Z)", workspace.undo)
        redo = icon_button("redo", "Redo (Ctrl+Y)", workspace.redo)
        # ui.dark_mode would restyle the whole page at every update.
        icon_button("contrast", "Light or dark", partial(ui.run_javascript, "toggleDark()"))
        for label in ("Report", "Handout"):
            _download_button(page, label)
        button("Save", keys["save"], main=True)

    def show() -> None:
        changes = differences(page.draft)
        name.text = as_text(page.draft.in_draft(("name",))) or page.draft.file.path.name
        status.text = count(len(changes), "unsaved change") if changes else "Saved"
        undo.set_enabled(bool(workspace.undos))
        redo.set_enabled(bool(workspace.redos))

    page.follow(show)


def _download_button(page: Page, label: str) -> None:
    async def download() -> None:
        job = partial(answers.report_bytes, page.whole_design(), handout=label == "Handout")
        set_props(made, {"loading": True})
        notices: list[str] = []
        try:
            content = await answers.REPORTS.run(job, notices)
        finally:
            set_props(made, {"loading": False})
        ui.download.content(content, f"{label.lower()}.html", "text/html")
        if notices:  # such as what was left out for being hidden
            tell(notice_words(page, notices))

    made = button(label, lambda: page.start(label, download()), icon="download")


def _panes(page: Page) -> None:
    panes = {
        "Sheets": _Pane("grid_on", partial(sheet_grid.sheets, page)),
        "Effects": _Pane("healing", partial(EffectsPane, page), "classified"),
        "Weapons": _Pane("hardware", partial(forms.weapons, page), "classified"),
        "Armor": _Pane("shield", partial(forms.armor, page), "classified"),
        "Rules": _Pane("functions", partial(forms.rules, page)),
        "Characters": _Pane("people", partial(forms.characters, page)),
        "Scenes": _Pane("theaters", partial(forms.scene_forms, page)),
        "Goals": _Pane("flag", partial(goal_form.goals, page)),
        "Design": _Pane("description", partial(forms.design, page)),
        "Tune": _Pane("tune", Tuner(page).pane),
        "Simplify": _Pane("compress", Simplifier(page).pane, "classified"),
        "Changes": _Pane("history", partial(change_list.changes, page)),
    }

    def put(keys: tuple[str, ...], value: Any, name: str) -> None:
        page.make(set_wherever_it_is, keys, value, name)

    def pick(title: str) -> None:
        if title != page.pane:
            page.set(pane=title, preview=None)

    form = Form(lambda: page.draft.with_lists, put, lambda: page.draft.loaded.faults)
    page.pane = "Characters" if page.design and not page.draft.tabs else "Sheets"
    with box("rail", "nav"), ui.tabs(on_change=lambda x: pick(x.value)) as rail:
        rail.props("vertical no-caps dense switch-indicator")
        tabs = {title: ui.tab(title, icon=pane.icon) for title, pane in panes.items()}
    with box("pane", "section").props("aria-label=Edits"):
        # With a file that was never read, an edit would have nothing to be an edit of.
        form.each(
            lambda: [page.pane] if page.draft.file.content else [],
            lambda own, title: panes[title].build(own),
        ).classes("fills")

    def show() -> None:
        rail.value = page.pane
        for title, pane in panes.items():
            tabs[title].set_visibility(pane.game in ("", *forms.games(form)))
        form.refresh()
        if (sought := SOUGHT.get())[1:] and page.pane == "Goals":
            with seeking(sought[2:]):  # a goal's fields are in a dialog
                goal_form.edit_goal(page, sought[1])

    page.follow(show)
