"""The lines of an export, checked as they are read back. They may come from anywhere."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries
from lean_ctx.memory.handoffs import Reply, Work
from lean_ctx.memory.repository import GitState
from lean_ctx.memory.sessions import Session
from lean_ctx.memory.store import storable


def in_utc(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except ValueError, OverflowError:
        raise LeanCtxError(f"{text[:50]!r} is not a time such as 2027-01-31T09:30:00Z") from None
    return moment.isoformat(timespec="seconds") + "Z"


def _checked_id(id: str) -> str:
    if not re.fullmatch(r"[\w.:/#+-]{1,200}", id) or storable(id) != id:
        raise ValueError("use up to 200 letters, digits and .:/#+-_")
    return id


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


type Time = Annotated[str, AfterValidator(in_utc)]
type Id = Annotated[str, BeforeValidator(str), AfterValidator(_checked_id)]
type Text = Annotated[str, AfterValidator(entries.checked_text)]
type Kind = Annotated[str, AfterValidator(entries.checked_kind)]
type Tags = Annotated[list[str], BeforeValidator(_as_list), AfterValidator(entries.checked_tags)]
type Number = Annotated[int, Field(ge=1, le=10**9)]


@dataclass(slots=True)
class Revision:
    revision: Number
    kind: Kind
    text: Text
    tags: Tags
    updated: Time


@dataclass(slots=True)
class EntryRecord:
    text: Text
    id: Id = ""
    revision: Number = 1
    kind: Kind = entries.DEFAULT_KIND
    status: Literal["", "active", "retired", "candidate", "rejected"] = ""
    tags: Tags = field(default_factory=list)
    sources: Annotated[list[str], BeforeValidator(_as_list)] = field(default_factory=list)
    origin: Literal["user", "agent", "model", "import"] = "import"
    created: Time = ""
    updated: Time = ""
    history: list[Revision] = field(default_factory=list)


@dataclass
class PromptRecord:
    id: Id
    text: Text
    created: Time


@dataclass
class HandoffRecord:
    id: Number
    work: Annotated[Work, AfterValidator(Work.checked)]
    git: GitState
    created: Time
    replies: list[Reply]


@dataclass
class SessionRecord:
    conversation: str
    session: Session


type Record = EntryRecord | PromptRecord | HandoffRecord | SessionRecord
_TYPES = {"prompt": PromptRecord, "handoff": HandoffRecord, "session": SessionRecord}


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def checked(value: object) -> Record:
    """A line without `record` is an entry. Fields that we don't know are ignored."""
    if not isinstance(value, dict):
        raise LeanCtxError('each line must be an object, such as {"text": "..."}')
    fields = {name.lower(): item for name, item in value.items() if item is not None}
    try:
        kind = _TYPES.get(str(fields.get("record")), EntryRecord)
        record: Record = _adapter(kind).validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise LeanCtxError(f"`{'.'.join(map(str, first['loc']))}`: {first['msg']}") from None
    return record
