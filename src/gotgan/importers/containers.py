"""Opens a file by its first bytes, whatever it is named: down to sheets of cells, or to text."""

import csv
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from gotgan.base.errors import BadInput, Problem, TooLarge
from gotgan.base.files import text_of
from gotgan.base.precomputed import regex
from gotgan.importers import limits
from gotgan.importers.uploads import PasswordNeeded, Upload
from gotgan.importers.wording import message

Cells = Sequence[Any]

_ZIP, _OLE = b"PK", b"\xd0\xcf\x11\xe0"
_UNREADABLE = {b"%PDF": "pdf", b"\x89PNG": "picture", b"\xff\xd8\xff": "picture"}
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_SHEET, _ERROR_CELL = regex(r"xl/worksheets/.*\.xml"), b' t="e"'
_WIDE_CELL = re.compile(rb' r="([A-Z][A-Z][A-Z]?)\d+"[^>/]*>')  # past column Z, and not empty
_CELL_ROW = re.compile(rb' r="[A-Z]+(\d{1,9})')
_ZIP_CLUTTER = regex(r"(^|/)(__MACOSX/|\.DS_Store$|Thumbs\.db$|desktop\.ini$)|/$")
_ZIP_LOCKED, _ZIP_UTF8_NAMES = 0x1, 0x800
_MAX_SPAN = 100
_PIECE_BYTES = 100_000
_LAST_SERIAL = 2_958_466  # of 9999-12-31
_DAY = regex(r"\d\d[-./년] ?\d\d?|20\d{6}")


class Sheet(NamedTuple):
    name: str | None
    rows: Sequence[Cells]  # from row 1, blank rows included


@dataclass(frozen=True)
class Document:
    """One file, out of any ZIP and unlocked."""

    name: str
    upload: str  # the file that it came in
    content: bytes

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def is_workbook(self) -> bool:
        return self.content.startswith((_ZIP, _OLE))


class Unpacker:
    """Holds the allowance that all of an import's archives share."""

    def __init__(self, password: str | None) -> None:
        self._password = password
        self._bytes = self._members = 0

    def documents(self, upload: Upload) -> list[Document]:
        try:
            found = list(self._open(upload, upload.name, upload.content, depth=0))
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            raise _refused("damaged", upload.name) from None
        if not found:
            raise _refused("empty", upload.name)
        return found

    def _open(self, upload: Upload, name: str, content: bytes, depth: int) -> Iterator[Document]:
        password = upload.password or self._password
        if content.startswith(_OLE) and _ENCRYPTED_STREAM in content:
            content = _decrypted(content, password, upload.name)
        if not content.startswith(_ZIP):
            yield Document(name, upload.name, content)
            return
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = [member for member in archive.infolist() if not _ZIP_CLUTTER.search(member.filename)]
        self._bytes += sum(member.file_size for member in members)
        limits.check(self._bytes, limits.MAX_UNPACKED_BYTES, "unpacked_bytes", upload.name)
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            yield Document(name, upload.name, content)
            return
        self._members += len(members)
        limits.check(self._members, limits.MAX_FILES, "files", upload.name)
        limits.check(depth + 1, limits.MAX_ZIP_DEPTH, "zip_depth", upload.name)
        for member in members:
            limits.check(member.file_size, limits.MAX_TOTAL_BYTES, "total_bytes", upload.name)
            inner = _extracted(archive, member, password, upload.name)
            yield from self._open(upload, _member_name(member), inner, depth + 1)


def _refused(key: str, file: str) -> BadInput:
    return BadInput(Problem(message(f"file.{key}"), file=file))


def _locked(file: str, password: str | None) -> PasswordNeeded:
    return PasswordNeeded(Problem(message("file.wrong_password" if password else "file.locked"), file=file))


def _member_name(member: zipfile.ZipInfo) -> str:
    # Korean Windows writes names in CP949 and a Mac in UTF-8, and zipfile takes both for CP437.
    name = member.filename
    if not member.flag_bits & _ZIP_UTF8_NAMES:
        name = text_of(name.encode("cp437", "replace"))
    return PurePosixPath(name.replace("\\", "/")).name


def _extracted(archive: zipfile.ZipFile, member: zipfile.ZipInfo, password: str | None, file: str) -> bytes:
    try:
        with archive.open(member, pwd=password.encode() if password else None) as stream:
            return stream.read(member.file_size)  # a forged size then fails its checksum, and costs no memory
    except NotImplementedError:
        raise _refused("zip_method", file) from None
    except (RuntimeError, zipfile.BadZipFile, zlib.error):
        # One wrong password in 256 passes the ZIP's quick test, and then looks like damage.
        if member.flag_bits & _ZIP_LOCKED:
            raise _locked(file, password) from None
        raise


def _decrypted(content: bytes, password: str | None, file: str) -> bytes:
    import msoffcrypto

    if not password:
        raise _locked(file, password)
    plain = io.BytesIO()
    try:
        locked = msoffcrypto.OfficeFile(io.BytesIO(content))
        locked.load_key(password=password)
        locked.decrypt(plain)
    except msoffcrypto.exceptions.InvalidKeyError:
        raise _locked(file, password) from None
    except Exception:  # the library has no one error for a damaged file
        raise _refused("damaged", file) from None
    return plain.getvalue()


def document_text(document: Document) -> str:
    for start, kind in _UNREADABLE.items():
        if document.content.startswith(start):
            raise _refused(kind, document.name)
    text = text_of(document.content, document.name)
    if not text or text.isspace():
        raise _refused("empty", document.name)
    return text


def workbook_sheets(document: Document) -> list[Sheet]:
    if not document.content.startswith(_ZIP):
        return _old_workbook_sheets(document)
    try:
        archive = zipfile.ZipFile(io.BytesIO(document.content))
        surveys = [_survey(archive, it) for it in archive.infolist() if _SHEET.fullmatch(it.filename)]
        _check_size([(it.height, it.width) for it in surveys], document.name)
        content = _with_errors_spelt_out(archive) if any(it.has_errors for it in surveys) else document.content
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [workbook.get_sheet_by_name(name) for name in workbook.sheet_names]
        _check_size([(end[0] + 1, end[1] + 1) for sheet in sheets if (end := sheet.end)], document.name)
        return [Sheet(sheet.name, sheet.to_python(skip_empty_area=False)) for sheet in sheets]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OverflowError, NotImplementedError):
        raise _refused("not_workbook", document.name) from None


def _old_workbook_sheets(document: Document) -> list[Sheet]:
    """olefile opens the untidy containers that banks write, and unlike xlrd ends on one whose sectors form a loop.

    With ragged rows, a far cell costs only its own row.
    """
    import olefile
    import xlrd

    def value(kind: int, cell: Any) -> Any:
        if kind == xlrd.XL_CELL_DATE and 0 <= cell < _LAST_SERIAL:
            moment = xlrd.xldate_as_datetime(cell, book.datemode)
            return moment.time() if cell < 1 else moment
        return "#N/A" if kind == xlrd.XL_CELL_ERROR else bool(cell) if kind == xlrd.XL_CELL_BOOLEAN else cell

    sheets: list[Sheet] = []
    extents: list[tuple[int, int]] = []
    try:
        container = olefile.OleFileIO(io.BytesIO(document.content))
        records = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
        book = xlrd.open_workbook(file_contents=records, on_demand=True, ragged_rows=True, logfile=io.StringIO())
        for position in range(book.nsheets):
            sheet = book.sheet_by_index(position)
            extents.append((sheet.nrows, sheet.ncols))
            _check_size(extents, document.name)
            rows = [list(map(value, sheet.row_types(row), sheet.row_values(row))) for row in range(sheet.nrows)]
            sheets.append(Sheet(sheet.name, rows))
            book.unload_sheet(position)
    except TooLarge:
        raise
    except Exception:  # the library has no one error for a damaged file
        raise _refused("not_workbook", document.name) from None
    return sheets


def _check_size(extents: list[tuple[int, int]], file: str) -> None:
    limits.check(sum(height for height, _ in extents), limits.MAX_ROWS, "rows", file)
    limits.check(sum(height * width for height, width in extents), limits.MAX_CELLS, "cells", file)


class _Survey(NamedTuple):
    height: int
    width: int
    has_errors: bool


def _survey(archive: zipfile.ZipFile, sheet: zipfile.ZipInfo) -> _Survey:
    """Before parsing, which allocates each sheet's whole rectangle: one stray cell far away would take gigabytes."""
    height, wide, has_errors = 0, set(), False
    for xml in _whole_cells(archive, sheet):
        tag = xml.rfind(b"sheetData>", max(xml.rfind(b' r="'), 0))  # 한셀 prefixes each tag's name
        end = tag if tag > 0 and xml.startswith(b"</", xml.rfind(b"<", 0, tag)) else len(xml)
        last_value = max(xml.rfind(b"v>", 0, end), 0)
        last_value = max(xml.rfind(b"is>", last_value, end), last_value)
        if last_cell := _CELL_ROW.match(xml, max(xml.rfind(b' r="', 0, last_value), 0), last_value):
            height = max(height, int(last_cell[1]))
        wide.update(_WIDE_CELL.findall(xml))
        has_errors |= b"#" in xml and _ERROR_CELL in xml
    return _Survey(height, max(map(_column_number, wide), default=1), has_errors)


def _with_errors_spelt_out(archive: zipfile.ZipFile) -> bytes:
    """The library gives #REF! as a blank, which would pass for no amount."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            part = _extracted(archive, archive.getinfo(name), None, name)
            copy.writestr(name, part.replace(_ERROR_CELL, b' t="str"') if _SHEET.fullmatch(name) else part)
    return content.getvalue()


def _whole_cells(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A sheet's XML in pieces that stay in the processor's cache, each cut where a cell's reference begins."""
    if member.flag_bits & _ZIP_LOCKED:
        raise zipfile.BadZipFile
    with archive.open(member) as stream:
        rest = b""
        while piece := stream.read(max(_PIECE_BYTES, len(rest))):
            xml = rest + piece
            cut = max(xml.rfind(b' r="'), 0)
            yield xml[:cut]
            rest = xml[cut:]
        yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def text_sheet(text: str, file: str) -> Sheet:
    """HTML tables, CSV or TSV."""
    if "<" in text and re.search("<table", text, re.IGNORECASE):
        limits.check(text.count("<tr") + text.count("<TR"), limits.MAX_ROWS, "rows", file)
        return Sheet(None, list(_html_rows(text, file)))
    if re.search("<html|<script", text[:2_000], re.IGNORECASE):
        raise _refused("secure_mail", file)
    limits.check(max(text.count("\n"), text.count("\r")), limits.MAX_ROWS, "rows", file)
    # csv.Sniffer is misled by title rows and by the commas inside amounts.
    sample = re.sub(r'"[^"]*"|(?<=\d),(?=\d)', "", text[:20_000])
    delimiter = max(",\t;|", key=sample.count)
    limits.check(text.count(delimiter), limits.MAX_CELLS, "cells", file)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # a quarter of a StringIO's memory
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
        broken = _swallowing_row(rows, delimiter, reader.line_num, ends_quoted=text.rstrip().endswith('"'))
    except csv.Error:
        broken = len(rows) + 1
    if broken:
        raise BadInput(Problem(message("file.broken_quote"), message("place.row", row=broken), file))
    return Sheet(None, rows)


def _swallowing_row(rows: list[list[str]], delimiter: str, lines: int, ends_quoted: bool) -> int | None:
    """A quote that is never closed takes the following rows for one cell. A memo of two lines is no such thing."""
    for number, cells in enumerate(rows, 1) if lines > len(rows) else ():
        for cell in (cell for cell in cells if "\n" in cell or "\r" in cell):
            if any(delimiter in line and _DAY.search(line) for line in cell.splitlines()[1:]):
                return number
    last = rows[-1][-1] if rows and rows[-1] else ""
    return len(rows) if delimiter in last and not ends_quoted else None


def _html_rows(text: str, file: str) -> Iterator[list[str]]:
    """Each cell lands in the column where a browser shows it."""
    from lxml import etree

    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    for unseen in list(page.iter("script", "style")):
        unseen.text = None
    for line_break in page.iter("br"):
        line_break.text = " "
    reaches_down_to: dict[int, int] = {}
    count = 0
    for number, row in enumerate(page.iter("tr")):
        cells: list[str] = []
        for cell in row.iterchildren("td", "th"):
            while reaches_down_to.get(len(cells), 0) > number:
                cells.append("")
            across, down = _span(cell.get("colspan")), _span(cell.get("rowspan"))
            if down > 1:
                reaches_down_to |= dict.fromkeys(range(len(cells), len(cells) + across), number + down)
            cells += ["".join(map(str, cell.itertext())) if len(cell) else cell.text or "", *[""] * (across - 1)]
        count += len(cells)
        limits.check(count, limits.MAX_CELLS, "cells", file)
        yield cells


def _span(attribute: str | None) -> int:
    return min(int(attribute[:4]), _MAX_SPAN) if attribute and attribute.isdecimal() else 1
