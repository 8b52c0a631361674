"""The XML that surrounds a workbook's rows (ECMA-376, SpreadsheetML)."""

from collections.abc import Iterable

from service.api.spreadsheets.sheet import Kind

# Styles, by their place in the style sheet. Money has one for each number of decimals.
HEADING, TEXT, DAY, TIME, MONEY = 1, 2, 3, 4, 5

SHEET_END = "</sheetData></worksheet>"

_FORMATS = (
    "yyyy-mm-dd",
    "yyyy-mm-dd hh:mm:ss",
    "#,##0",
    *(f"#,##0.{'0' * n}" for n in (1, 2, 3, 4)),
)
_FIRST_CUSTOM_FORMAT = 164
_WIDTH_OF: dict[Kind, int] = {"text": 16, "count": 11, "money": 22, "time": 20, "day": 12}

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats"


def sheet_path(number: int) -> str:
    return f"xl/worksheets/sheet{number}.xml"


def sheet_start(kinds: Iterable[Kind]) -> str:
    widths = "".join(
        f'<col min="{n}" max="{n}" width="{_WIDTH_OF[kind]}" customWidth="1"/>'
        for n, kind in enumerate(kinds, 1)
    )
    return (
        f'{_XML}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{widths}</cols><sheetData>"
    )


def package(title: str, sheets: int) -> dict[str, str]:
    """Every part but the sheets themselves, by path."""
    parts = {sheet_path(n): "worksheet" for n in range(1, sheets + 1)} | {"xl/styles.xml": "styles"}
    return {
        "[Content_Types].xml": _content_types(parts | {"xl/workbook.xml": "sheet.main"}),
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relations(
            {path.removeprefix("xl/"): kind for path, kind in parts.items()}
        ),
        "xl/workbook.xml": _workbook([title, *(f"{title} {n}" for n in range(2, sheets + 1))]),
        "xl/styles.xml": _styles(),
    }


def _content_types(parts: dict[str, str]) -> str:
    listed = "".join(
        f'<Override PartName="/{path}" '
        f'ContentType="{_TYPES}-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in parts.items()
    )
    return (
        f'{_XML}<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPES}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{listed}</Types>'
    )


def _relations(parts: dict[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for n, (path, kind) in enumerate(parts.items(), 1)
    )
    namespace = f"{_SCHEMAS}/package/2006/relationships"
    return f'{_XML}<Relationships xmlns="{namespace}">{listed}</Relationships>'


def _workbook(titles: list[str]) -> str:
    listed = "".join(
        f'<sheet name="{title}" sheetId="{n}" r:id="rId{n}"/>' for n, title in enumerate(titles, 1)
    )
    return (
        f'{_XML}<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{listed}</sheets></workbook>"
    )


def _styles() -> str:
    numbered = dict(enumerate(_FORMATS, _FIRST_CUSTOM_FORMAT))
    formats = "".join(
        f'<numFmt numFmtId="{n}" formatCode="{code}"/>' for n, code in numbered.items()
    )
    styles = [
        'numFmtId="0" fontId="0"',
        'numFmtId="0" fontId="1" applyFont="1"',
        # Text that looks like a formula stays text even once someone has edited its cell.
        'numFmtId="0" fontId="0" quotePrefix="1"',
        *(f'numFmtId="{n}" fontId="0" applyNumberFormat="1"' for n in numbered),
    ]
    listed = "".join(f'<xf {style} fillId="0" borderId="0" xfId="0"/>' for style in styles)
    font = '<sz val="11"/><name val="Calibri"/>'
    return (
        f'{_XML}<styleSheet xmlns="{_MAIN}"><numFmts count="{len(numbered)}">{formats}</numFmts>'
        f'<fonts count="2"><font>{font}</font><font><b/>{font}</font></fonts>'
        '<fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
        f'</cellStyleXfs><cellXfs count="{len(styles)}">{listed}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
        "</styleSheet>"
    )
