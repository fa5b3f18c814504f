"""A location table as a CSV sheet."""

import csv
import io

from sim.core.text import guard_formula
from sim.tables.sheet import Sheet


def sheet_csv(sheet: Sheet) -> bytes:
    """From and To columns, which Excel won't turn into dates, with the BOM that it needs."""
    table = sheet.locations
    text = io.StringIO()
    writer = csv.writer(text)
    headers = map(guard_formula, table.headers + table.text_headers)
    writer.writerow(["From", "To", "Location", *headers])
    spans = sorted((span, index) for index, row in enumerate(table.rows) for span in row.spans)
    for (first, last), index in spans:
        row = table.rows[index]
        name, *texts = map(guard_formula, (row.location, *row.texts))
        writer.writerow([sheet.roll(first), sheet.roll(last), name, *row.ratings, *texts])
    return text.getvalue().encode("utf-8-sig")
