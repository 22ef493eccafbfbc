"""Files for the readers' tests, made by the libraries that people's own files come from."""

import ctypes
import io
import zipfile

import docx
import openpyxl
import pypdfium2
from pypdfium2 import raw as pdfium


def as_file(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def saved(thing):
    thing.save(file := io.BytesIO())
    return file.getvalue()


def make_zip(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def make_xlsx(*sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for rows in sheets:
        sheet = workbook.create_sheet()
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def make_docx(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def make_pdf(*pages, pictured=()):
    """Each page is a list of lines. Those whose numbers are in `pictured` have an image too."""
    pdf = pypdfium2.PdfDocument.new()
    for page_number, lines in enumerate(pages, 1):
        page = pdf.new_page(595, 842)
        if page_number in pictured:
            image = pypdfium2.PdfImage.new(pdf)
            image.set_bitmap(pypdfium2.PdfBitmap.new_native(8, 8, pdfium.FPDFBitmap_Gray))
            page.insert_obj(image)
        for number, line in enumerate(lines):
            text = pdfium.FPDFPageObj_NewTextObj(pdf, b"Helvetica", 11)
            characters = ctypes.create_string_buffer(f"{line}\0".encode("utf-16-le"))
            pdfium.FPDFText_SetText(text, ctypes.cast(characters, pdfium.FPDF_WIDESTRING))
            pdfium.FPDFPageObj_Transform(text, 1, 0, 0, 1, 60, 780 - 14 * number)
            pdfium.FPDFPage_InsertObject(page, text)
        page.gen_content()
    return saved(pdf)
