"""Small designs with effects, on a d6. A sheet is lines parted by " / ", and cells by "|"."""

import csv
import io
from html import escape
from pathlib import Path

import sim
from tests.tables.making import with_calculation, workbook
from tests.tables.test_workbooks import cell, ods, row, table

START = 'format = 1\n[classified]\nsheet = "{}"\nrules.die = 6\n'
EFFECTS = "[classified.effects]\nSunk = { down = true }\nLeak = { down_after = 2 }\n"
HEAD, MAST, HULL = "Roll|Location|Cut|9mm-AP", "1 to 2|Mast|2|4", "3 to 6|Hull|3|1"
KINDS = ("csv", "xlsx", "ods", "md")


def beside(header, mast="Sunk", hull="Leak"):
    """The usual table, with more columns from E on."""
    return f"{HEAD}|{header} / {MAST}|{mast} / {HULL}|{hull}"


def _content(rows, kind, edit):
    if kind == "xlsx":
        return with_calculation(workbook(edit, Hits=[[x or None for x in r] for r in rows]))
    if kind == "ods":
        cells = ([cell(escape(x).replace("\n", "</text:p><text:p>")) for x in r] for r in rows)
        return ods(table("".join(row("".join(each)) for each in cells)))
    if kind == "md":
        rows = [rows[0], ["-"] * len(rows[0]), *rows[1:]]
        return "\n".join(f"|{'|'.join(r)}|".replace("\n", "<br>") for r in rows).encode()
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def write(sheet, more=EFFECTS, kind="csv", edit=None):
    """Into the working folder."""
    rows = [line.split("|") for line in sheet.split(" / ")]
    Path(f"hits.{kind}").write_bytes(_content(rows, kind, edit))
    Path("design.toml").write_text(START.format(f"hits.{kind}") + more, "utf-8")


def load(sheet, more=EFFECTS, kind="csv", edit=None, **options):
    write(sheet, more, kind, edit)
    return sim.load(".", **options)


def played(design):
    """The effects at the mast, by table and degree."""
    sheet = design.classified.sheet_effects
    return {
        (name, degree): "; ".join(effect.name for effect in effects)
        for name, numbers in sheet.numbers.items()
        for degree, effects in enumerate(sheet.rows[numbers[0]])
        if effects
    }
