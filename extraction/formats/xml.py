"""TAC's XML files, read one element at a time and without expanding entities."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from extraction.errors import InputError
from extraction.formats import limits
from extraction.formats.files import File, one_line, size_of

_MAX_DEPTH = 50


def elements(source: str, file: File, tag: str) -> Iterator[Element]:
    """Yield each element of this name. Tags and attribute names come back in lower case, without namespaces."""
    limits.check_size(source, size_of(file), limits.MAX_PARSED_BYTES)
    parents: list[Element] = []
    held = 0
    try:
        for event, element in iterparse(file, events=("start", "end")):
            if event == "start":
                parents.append(element)
                limits.check_marks(source, held := held + 1)
                if len(parents) > _MAX_DEPTH:
                    raise InputError(source, f"elements are nested more than {_MAX_DEPTH} deep")
                continue
            parents.pop()
            element.tag = element.tag.rpartition("}")[2].lower()
            element.attrib = {name.lower(): value for name, value in element.attrib.items()}
            if element.tag == tag:
                yield element
                held = 0
                if parents:
                    del parents[-1][:]
    except ParseError as error:
        raise InputError(source, f"is not valid XML: {ErrorString(error.code)}", error.position[0]) from None
    except DefusedXmlException:
        raise InputError(source, "declares XML entities, which are not expanded; write them out") from None
    except (LookupError, ValueError):
        raise InputError(source, "declares an encoding that cannot be read; save it as UTF-8") from None


def text_of(element: Element) -> str:
    return one_line("".join(element.itertext()))
