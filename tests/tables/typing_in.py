"""A designer's spreadsheet, for the tests: it takes typing, calculates, and saves in any format."""

import csv
import io
import re
import zipfile
from xml.sax.saxutils import escape, quoteattr

from openpyxl.utils import get_column_letter
from openpyxl.utils.cell import coordinate_to_tuple

from tests.tables.making import rewritten, with_calculation, workbook

REFERENCE = re.compile(r"(?:(\w+)!)?([A-Z]\d+)")


class Book:
    """Tabs of rows, each given as cells between bars. Formulas are plain arithmetic."""

    def __init__(self, merged=(), **tabs):
        self.tabs = {
            name: [line.split("|") for line in text.strip().splitlines()]
            for name, text in tabs.items()
        }
        self.merged = list(merged)  # on the first tab, down one column: ("C3", "C4")

    def place(self, tab, address):
        markdown = re.fullmatch(r"line (\d+), column (\d+)", address)
        row, column = map(int, markdown.groups()) if markdown else coordinate_to_tuple(address)
        row -= bool(markdown)  # the line of dashes
        return self.tabs[tab or next(iter(self.tabs))][row - 1], column - 1

    def at(self, tab, address):
        row, column = self.place(tab, address)
        return row[column]

    def type(self, tab, address, value):
        row, column = self.place(tab, address)
        row[column] = value

    def value(self, tab, text):
        if not text.startswith("="):
            return text
        if " ->" in text:  # a formula that we can't work out, and then its result
            return text.partition(" ->")[2]
        return str(
            eval(
                REFERENCE.sub(
                    lambda x: self.value(x[1] or tab, self.at(x[1] or tab, x[2])), text[1:]
                )
            )
        )

    def save(self, path):
        rows = next(iter(self.tabs.values()))
        if path.suffix == ".csv":
            with path.open("w", newline="") as file:
                csv.writer(file).writerows(rows)
        elif path.suffix == ".md":
            lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
            path.write_text("".join(f"|{'|'.join(row)}|\n" for row in lines))
        else:
            path.write_bytes(self._xlsx() if path.suffix == ".xlsx" else self._ods())
        return path

    def _rows(self, tab, cell, tag):
        for number, row in enumerate(self.tabs[tab], 1):
            cells = (
                cell(
                    f"{get_column_letter(column)}{number}",
                    text.partition(" ->")[0][1:] if text.startswith("=") else "",
                    self.value(tab, text),
                )
                for column, text in enumerate(row, 1)
            )
            yield f"<{tag}>{''.join(cells)}</{tag}>"

    def _xlsx(self):
        def cell(address, formula, value):
            kind = "n" if re.fullmatch(r"[\d.]+", value) else "str"
            formula = f"<f>{escape(formula)}</f>" if formula else ""
            return f'<c r="{address}" t="{kind}">{formula}<v>{escape(value)}</v></c>'

        data = workbook(**{name: [["a"]] for name in self.tabs})
        for number, tab in enumerate(self.tabs, 1):
            xml = "".join(self._rows(tab, cell, "row"))
            if number == 1:
                xml += "".join(f'<mergeCell ref="{a}:{b}"/>' for a, b in self.merged)
            data = rewritten(data, f"sheet{number}.xml", lambda _, x=xml: f"<a>{x}</a>".encode())
        return with_calculation(data)

    def _ods(self):
        def cell(address, formula, value):
            keys = ""
            if re.fullmatch(r"[\d.]+", value):
                keys = f' office:value-type="float" office:value="{value}"'
            if formula:
                formula = REFERENCE.sub(lambda x: f"[{'$' + x[1] if x[1] else ''}.{x[2]}]", formula)
                keys += f" table:formula={quoteattr('of:=' + formula)}"
            if address in dict(self.merged):
                keys += ' table:number-rows-spanned="2"'
            return f"<table:table-cell{keys}><text:p>{escape(value)}</text:p></table:table-cell>"

        xml = "".join(
            f'<table:table table:name="{tab}">'
            f"{''.join(self._rows(tab, cell, 'table:table-row'))}</table:table>"
            for tab in self.tabs
        )
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr("content.xml", f"<office:spreadsheet>{xml}</office:spreadsheet>")
        return data.getvalue()
