"""Turns the PDF on standard input into JSON.

It runs as a process of its own, because PDFium is not thread-safe and a small PDF can unpack to any size.
"""

import json
import resource
import sys
from contextlib import suppress

import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

_STAMP_LETTERS = 50  # A scanned page may still have a typed number or heading.


def read(data: bytes, max_pages: int, max_length: int) -> dict[str, object]:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        return {"error": "has a password" if "password" in str(error).lower() else "is damaged or is not a PDF"}
    if len(pdf) > max_pages:
        return {"error": f"has more than {max_pages:,} pages; split it"}
    pages, scanned, length = [], [], 0
    for number, page in enumerate(pdf, 1):
        pages.append(page.get_textpage().get_text_range())
        if sum(map(str.isalpha, pages[-1])) < _STAMP_LETTERS and any(page.get_objects([FPDF_PAGEOBJ_IMAGE])):
            scanned.append(number)
        page.close()
        if (length := length + len(pages[-1])) > max_length:
            return {"error": f"the text is longer than {max_length:,} characters; split it"}
    return {"pages": pages, "scanned": scanned} | {
        key: pdf.get_metadata_value(key) for key in ("Title", "CreationDate", "Creator", "Producer")
    }


if __name__ == "__main__":
    max_memory, *limits = map(int, sys.argv[1:])
    with suppress(ValueError):  # A lower limit is already in force.
        resource.setrlimit(resource.RLIMIT_AS, (max_memory, max_memory))
    json.dump(read(sys.stdin.buffer.read(), *limits), sys.stdout)
