"""The types that the API's requests and responses share."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from statwright import limits
from statwright.campaign.history.log import LogRecord, Story
from statwright.campaign.storage.records import Player

Text = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]
JsonValues = Annotated[
    dict[Text, Any],
    Field(max_length=limits.ROWS, description='By id, as on the command line: {"str": 3}.'),
]
JsonFaces = Annotated[Text | None, Field(description="The faces of real dice, such as '3,4,6'.")]
Figure = Annotated[int | str, Field(description="A whole number, or a fraction such as '75/2'.")]


class RequestBody(BaseModel):
    # A misspelt `secret` must not make a public roll.
    model_config = ConfigDict(extra="forbid")


class ErrorReply(BaseModel):
    message: str


def api_router(prefix: str) -> APIRouter:
    refusals: dict[int | str, dict[str, Any]] = {
        status: {"model": ErrorReply, "description": meaning}
        for status, meaning in {
            400: "The body cannot be read.",
            401: "No token, or a revoked one.",
            403: "Not this person's to do.",
            404: "Not there, or hidden from this person.",
            413: "The body is too large.",
            422: "Refused. The message names the cause and the fix.",
            429: "Too many requests.",
            507: "The store cannot be written.",
        }.items()
    }
    return APIRouter(prefix=f"/api/v1{prefix}", responses=refusals)


class LogEntry(BaseModel):
    id: str
    time: str = Field(description="ISO 8601, in UTC.")
    author: str
    title: str
    lines: list[str]
    secret: bool = Field(description="Other players see less of it, or nothing.")
    undoable: bool = Field(description="Whether the token's holder may ask to undo it.")
    undone: bool
    amended: bool = Field(description="Whether a later entry has taken its place.")

    @classmethod
    def of(cls, entry: LogRecord, player: Player | None) -> "LogEntry":
        story = entry.shown_to(player) or Story(title="")
        return cls(
            id=entry.id,
            time=entry.time,
            author=entry.author,
            title=story.title,
            lines=[str(line) for line in story.lines],
            secret=entry.is_secret_for(player) or story != entry.public,
            undoable=entry.may_be_undone_by(player),
            undone=entry.undone,
            amended=entry.is_amended,
        )
