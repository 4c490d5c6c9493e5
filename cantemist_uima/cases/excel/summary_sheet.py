"""The summary as a sheet, with a chart beside each breakdown."""

from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from cantemist_uima.cases.phrases import phrase
from cantemist_uima.cases.summary import Summary
from cantemist_uima.cases.summary_tables import Table, tables
from cantemist_uima.fields import Schema
from cantemist_uima.formats.tables.workbook import new_workbook

_ROW_PIXELS, _CHART_PIXELS, _CHART_COLUMN, _FEWEST_CHART_ROWS = 20, 620, 4, 8


def write_summary_workbook(path: Path, summary: Summary, schema: Schema, language: str) -> None:
    with new_workbook(path) as workbook:
        add_summary(workbook, summary, schema, language)


def add_summary(workbook: Workbook, summary: Summary, schema: Schema, language: str) -> None:
    worksheet = workbook.add_worksheet(phrase(language, "workbook", "summary"))
    title, share = workbook.add_format({"bold": True, "font_size": 13}), workbook.add_format({"num_format": "0.0%"})
    left, right = (workbook.add_format({"bold": True, "bottom": 1, "align": side}) for side in ("left", "right"))
    worksheet.set_column(0, 0, 44)
    worksheet.set_column(1, 6, 18)
    worksheet.set_landscape()
    worksheet.fit_to_pages(1, 0)
    top = 0
    for table in tables(summary, language, schema):
        worksheet.write_string(top, 0, table.title, title)
        for position, heading in enumerate(table.headings):
            worksheet.write_string(top + 1, position, heading, right if position else left)
        for number, (name, *cells) in enumerate(table.rows or [[phrase(language, "summary", "nothing")]], top + 2):
            worksheet.write_string(number, 0, name)
            for position, cell in enumerate(cells, 1):
                worksheet.write(number, position, cell, share if isinstance(cell, float) else None)
        height = max(len(table.rows), 1) + 2
        if table.is_chart and table.rows:
            height = max(height, _FEWEST_CHART_ROWS)
            worksheet.insert_chart(
                top, _CHART_COLUMN - 1, _chart(workbook, worksheet.name, table, top + 2, height), {"x_offset": 20}
            )
        top += height + 1


def _chart(workbook: Workbook, sheet: str, table: Table, first: int, height: int) -> Any:
    chart, last = workbook.add_chart({"type": "bar"}), first + len(table.rows) - 1
    series = {"categories": [sheet, first, 0, last, 0], "values": [sheet, first, 1, last, 1]}
    # With its numbers, a chart shows in viewers that do not calculate.
    series |= {"categories_data": [row[0] for row in table.rows], "values_data": [row[1] for row in table.rows]}
    chart.add_series(series | {"fill": {"color": "#3B6EA5"}, "gap": 40, "data_labels": {"value": True}})
    chart.set_title({"none": True})
    chart.set_legend({"none": True})
    chart.set_y_axis({"reverse": True, "interval_unit": 1})
    chart.set_x_axis({"visible": False, "major_gridlines": {"visible": False}, "min": 0})
    chart.set_size({"width": _CHART_PIXELS, "height": height * _ROW_PIXELS})
    return chart
