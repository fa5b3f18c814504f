"""Fields that show a design's values, and change them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from nicegui import ui

from sim.bench.page.widgets import FIELD, box, button, icon_button, set_props, tell
from sim.bench.work.typing_values import as_text, from_text
from sim.bench.work.wording import sentence_case, way_to
from sim.core.errors import Fault
from sim.core.text import fold, left_to_right
from sim.design.document import Keys, Values, by_name, folded, leaves, value_at, with_names

# Not any iterable, or a mapping of records would pass, and they would be its labels.
MenuOptions = Callable[[], Sequence[Any] | Mapping[Any, str]]
Caption = str | Callable[[], str]
_UNSHOWN = object()
SOUGHT = ContextVar[Keys]("sought", default=())


@contextmanager
def seeking(keys: Keys) -> Iterator[None]:
    """Forms that are refreshed meanwhile unfold to the field of these keys, and focus it."""
    before = SOUGHT.set(keys)
    try:
        yield
    finally:
        SOUGHT.reset(before)


def _is_sought(keys: Keys) -> bool:
    """Or holds what is, or is inside it."""
    pairs = zip(folded(keys), folded(SOUGHT.get()), strict=False)
    return bool(SOUGHT.get()) and all(own == sought for own, sought in pairs)


def _words(words: Caption) -> str:
    return words() if callable(words) else words


def _keys(key: str | Keys) -> Keys:
    return (key,) if isinstance(key, str) else key


@dataclass(frozen=True)
class Form:
    """The fields of one table of values. They follow those, whoever changes them."""

    values: Callable[[], Values]
    put: Callable[[Keys, Any, str], object]  # takes the value's name, too
    faults: Callable[[], Sequence[Fault]]
    keys: Keys = ()
    owner: str = ""  # what the table is called in the list of changes
    _shows: list[Callable[[], object]] = field(default_factory=list)

    def at(self, *keys: str, owner: str = "") -> "Form":
        return replace(self, keys=(*self.keys, *keys), owner=owner or self.owner)

    def apart(self) -> "Form":
        """For fields that come and go, and are refreshed by what holds them."""
        return replace(self, _shows=[])

    def value(self, *keys: str) -> Any:
        return value_at(self.values(), (*self.keys, *keys))

    def set(self, keys: Keys, value: Any, label: str = "") -> None:
        self.put((*self.keys, *keys), value, ", ".join(filter(None, (self.owner, label))))

    def follow(self, show: Callable[[], object]) -> None:
        self._shows.append(show)
        show()

    def refresh(self) -> None:
        for show in self._shows:
            show()

    def _mark(self, element: ui.element, keys: Keys, props: dict[str, Any]) -> None:
        own = folded((*self.keys, *keys))
        found = (x for x in self.faults() if folded(with_names(self.values(), x.keys)) == own)
        words = sentence_case(next((fault.detail for fault in found), ""))
        set_props(element, props | {"error": bool(words), "error-message": words})
        if _is_sought(own):
            ui.run_javascript(f"showField({element.id})")

    def text(
        self,
        key: str | Keys,
        label: str = "",
        hint: Caption = "",
        default: Caption = "",
        read: Callable[[str], Any] = from_text,
    ) -> ui.input:
        """It takes what was typed at Enter, or on being left."""
        keys, shown = _keys(key), _UNSHOWN
        label = label or way_to((*self.keys, *keys))[-1]
        typed = ui.input(label).props(f"{FIELD} spellcheck=false autocomplete=off")
        typed.on("change", lambda event: self.set(keys, read(str(event.args)), label))

        def show() -> None:
            nonlocal shown
            if (value := self.value(*keys)) != shown:  # or it would undo what is being typed
                typed.value, shown = as_text(value), value
            self._mark(typed, keys, {"placeholder": _words(default), "hint": _words(hint) or None})

        self.follow(show)
        return typed

    def menu(
        self,
        key: str | Keys,
        label: str,
        options: MenuOptions,
        hint: str = "",
        default: Caption = "",
        several: bool = False,
    ) -> ui.select:
        """With a `default`, it can be left out of the design."""
        keys = _keys(key)
        label = label or way_to((*self.keys, *keys))[-1]
        shown: Any = _UNSHOWN

        def picked(value: Any) -> None:
            if value != shown:
                self.set(keys, None if value in ("", []) else value, label)

        menu = ui.select({}, label=label, multiple=several).props(f"{FIELD} options-dense")
        menu.on_value_change(lambda event: picked(event.value))

        def show() -> None:
            nonlocal shown
            offered, unset = options(), _words(default)
            labels = dict(offered) if isinstance(offered, Mapping) else {x: str(x) for x in offered}
            if unset and not several:
                labels = {"": unset, **labels}
            chosen = _among(labels, self.value(*keys), several)
            now = chosen if several else next(iter(chosen), "" if unset else None)
            if (now, labels) != (shown, menu.options):
                shown = now
                menu.set_options(labels, value=now)
            empty = unset if several and not chosen else None
            self._mark(menu, keys, {"hint": hint or None, "display-value": empty})

        self.follow(show)
        return menu

    def each(
        self, names: Callable[[], Iterable[Any]], build: Callable[["Form", Any], object]
    ) -> ui.element:
        """Some fields for each name. Those of a name that stays are kept, with their focus."""
        holder, built = box("stack"), dict[Any, tuple[ui.element, Form]]()

        def show() -> None:
            now = list(names())
            for name in built.keys() - now:
                built.pop(name)[0].delete()
            for index, name in enumerate(now):
                if name in built:
                    built[name][1].refresh()
                    continue
                with holder, box("stack") as element:
                    built[name] = element, self.apart()
                    build(built[name][1], name)
                element.move(target_index=index)

        self.follow(show)
        return holder

    def when(self, true: Callable[[], object], build: Callable[["Form"], object]) -> None:
        self.each(lambda: [""] if true() else [], lambda form, _: build(form))

    def folded(
        self, title: Caption, build: Callable[["Form"], object], is_open: bool = False
    ) -> None:
        """Its fields are made once it is opened."""
        with ui.expansion(value=is_open).props("dense duration=0").classes("fold") as fold_:
            inner = self.apart()
            inner.when(lambda: fold_.value, build)
        fold_.on_value_change(inner.refresh)
        self.follow(lambda: fold_.set_text(left_to_right(_words(title))))
        self.follow(lambda: _is_sought(self.keys) and fold_.open())
        self.follow(inner.refresh)

    def pairs(
        self, noun: str, suggested: Callable[[], Iterable[str]], unit: str = "Value", dots: int = 0
    ) -> None:
        """A table whose keys are the designer's, such as points by location.

        A key's first `dots` dots lead into inner tables.
        """

        def pair(form: Form, keys: Keys) -> None:
            name = ".".join(keys)
            with box("line"):
                form.text(keys, name).classes("grow")
                icon_button("close", f"Remove {name}", lambda: form.set(keys, None, name))

        def add() -> None:
            name, value = key.value.strip(), from_text(amount.value)
            if name and value is not None:
                self.set(tuple(name.split(".", dots)), value, name)
                key.value = amount.value = ""
            else:
                tell(f'To add one, fill in both "{noun}" and "{unit}".', refusal=True)

        self.each(lambda: [keys for keys, _ in leaves(by_name(self.value()))], pair)
        with box("line"):
            key = ui.input(noun).props(FIELD).classes("grow").on("keydown.enter", add)
            amount = ui.input(unit).props(FIELD).classes("short").on("keydown.enter", add)
            button("Add", add)
        key.on("focus", lambda: key.set_autocomplete(list(suggested())))


def _among(labels: dict[Any, str], value: Any, several: bool) -> list[Any]:
    """The options that a value means. One that is faulty is added, so that it shows."""
    known = {fold(as_text(option)): option for option in labels}
    items = value if several and isinstance(value, list) else [] if value is None else [value]
    if several and isinstance(value, str) and fold(value) not in known:
        items = [item.strip() for item in re.split("[,;]", value)]
    chosen = [known.get(fold(as_text(item)), as_text(item)) for item in items]
    labels.update({item: item for item in chosen if item not in labels})
    return chosen


def as_words(typed: str) -> str | None:
    """For a name or a note, which stays text even if it looks like a number."""
    return typed.strip() or None


def as_list(typed: str) -> Any:
    return from_text(typed, depth=1)


def as_lists(typed: str) -> Any:
    return from_text(typed, depth=2)
