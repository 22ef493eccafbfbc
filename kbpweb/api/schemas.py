"""What the endpoints share: field types, pages, and the way from a JSON list to the file readers."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, Generic, TypeVar

import orjson
from django.db.models import QuerySet
from django.forms import BaseForm
from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from extraction.errors import InputError

Item = TypeVar("Item")

Id = Annotated[int, Field(ge=1, lt=2**63)]
Offset = Annotated[int, Field(ge=0, lt=2**31)]
Text = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]  # PostgreSQL cannot hold NUL.


def one_of(values: Iterable[str], **details: Any) -> Any:
    """List a field's values in place. Named enumerations would clash, since several are called State."""
    return Field(json_schema_extra={"enum": list(values)}, **details)


class Body(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class Problem(Schema):
    detail: str


class Counts(Schema):
    added: int
    updated: int
    unchanged: int


class Page(Schema, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Send this as `cursor` to get the next page. Null on the last one.")

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"PageOf{params[0].__name__}"


class Paging(Schema):
    cursor: str = Field("", description="The `next` of the page before.")
    limit: int = Field(100, ge=1, le=1000)

    def by_id(self, rows: QuerySet[Any]) -> dict[str, Any]:
        """Return a page, oldest first, in a time that does not depend on its depth."""
        if self.cursor and not (self.cursor.isdecimal() and len(self.cursor) < 19):
            raise InputError("cursor", "is not the `next` of a page of this list")
        found = list(rows.filter(pk__gt=int(self.cursor or 0)).order_by("pk")[: self.limit + 1])
        items = found[: self.limit]
        return {"items": items, "next": str(items[-1].pk) if len(found) > self.limit else None}


@contextmanager
def as_file(items: Sequence[BaseModel]) -> Iterator[tuple[str, io.BytesIO]]:
    """Give a list as a named JSON Lines file, so that it is checked and cleaned exactly as an upload is."""
    lines = (orjson.dumps(item.model_dump(mode="json", exclude_none=True)) for item in items)
    name = "list.jsonl"
    try:
        yield name, io.BytesIO(b"\n".join(lines))
    except InputError as error:
        if error.source != name:
            raise
        raise InputError(f"Item {error.line}" if error.line else "The list", error.cause) from None


def cleaned(form: BaseForm) -> dict[str, Any]:
    """Apply the rules of a page's form."""
    for field, messages in form.errors.items():
        raise InputError(field, str(messages[0]))
    return form.cleaned_data
