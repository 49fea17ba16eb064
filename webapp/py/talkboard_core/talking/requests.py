"""Permission prompts, questions and plans that a chat's mod offers to the board."""

import json
from typing import Any, Literal

import msgspec

from talkboard_core.kernel import Core, Refused, View, intent, lenient, memo, topic
from talkboard_core.talking.mods import Mods
from talkboard_core.talking.visible import Piece, reveal
from talkboard_wire.mod import Answer, ModRequest, SetAnswering


class InputField(View, frozen=True):
    """One of a tool's arguments, whole."""

    name: list[Piece]
    value: list[Piece]


class OfferedOption(View, frozen=True):
    label: list[Piece]
    description: list[Piece]
    preview: list[Piece]


class OfferedQuestion(View, frozen=True):
    header: list[Piece]
    text: list[Piece]
    options: list[OfferedOption]
    multiple: bool


class OpenRequest(View, frozen=True):
    """A question has `questions`; the others have `fields`. `subagent` is the type of the one that asks."""

    nonce: str
    kind: Literal["permission", "question", "plan"]
    tool: list[Piece]
    subagent: str | None
    fields: list[InputField]
    questions: list[OfferedQuestion]


class OpenRequests(View, frozen=True):
    """`answering` is false until the user turns it on."""

    requests: list[OpenRequest]
    answering: bool


class Picked(View, frozen=True):
    """The answer to one question: options by their position, and the user's own words."""

    options: list[int] = []
    other: str = ""


class _Option(msgspec.Struct):
    label: str
    description: str = ""
    preview: str = ""


class _Question(msgspec.Struct, rename="camel"):
    question: str
    header: str = ""
    options: list[_Option] = []
    multi_select: bool = False


class _Asking(msgspec.Struct):
    questions: list[_Question]


_asking = msgspec.json.Decoder(_Asking)
_arguments = msgspec.json.Decoder(dict[str, Any])


def _questions(request: ModRequest) -> list[_Question]:
    asking = lenient.attempt(_asking, request.input.encode()) if request.tool == "AskUserQuestion" else None
    return asking.questions if asking else []


def _fields(request: ModRequest) -> list[InputField]:
    arguments = lenient.attempt(_arguments, request.input.encode())
    return [
        InputField(reveal(name), reveal(value if isinstance(value, str) else _as_json(value)))
        for name, value in ({"input": request.input} if arguments is None else arguments).items()
    ]


def _as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


@memo
def _describe(request: ModRequest) -> OpenRequest:
    questions = [
        OfferedQuestion(
            reveal(asked.header),
            reveal(asked.question),
            [OfferedOption(reveal(o.label), reveal(o.description), reveal(o.preview)) for o in asked.options],
            asked.multi_select,
        )
        for asked in _questions(request)
    ]
    return OpenRequest(
        nonce=request.nonce,
        kind="question" if questions else "plan" if request.tool == "ExitPlanMode" else "permission",
        tool=reveal(request.tool),
        subagent=request.subagent,
        fields=[] if questions else _fields(request),
        questions=questions,
    )


def _offered(core: Core, session: str) -> list[ModRequest]:
    report = core[Mods].report(session)
    return report.requests if report else []


def _answers(questions: list[_Question], picked: list[Picked]) -> dict[str, str]:
    """Claude Code takes each answer as one text, by the text of its question."""
    answers = {}
    for index, asked in enumerate(questions):
        choice = picked[index] if index < len(picked) else Picked()
        words = [option.label for at, option in enumerate(asked.options) if at in choice.options]
        words += filter(None, [choice.other.strip()])
        if not words or (len(words) > 1 and not asked.multi_select):
            raise Refused(f"Give {'an' if asked.multi_select else 'one'} answer to “{asked.question}”")
        answers[asked.question] = ", ".join(words)
    return answers


@topic
def open_requests(core: Core, session: str) -> OpenRequests:
    """What a chat waits on and the board can answer, oldest first."""
    return OpenRequests(list(map(_describe, _offered(core, session))), core[Mods].answering.get())


@intent
async def answer_request(
    core: Core, session: str, nonce: str, allow: bool, picked: list[Picked] | None = None, message: str = ""
) -> None:
    """Allow one request once, or deny it with an optional `message` for Claude."""
    core.require_live()
    request = next((request for request in _offered(core, session) if request.nonce == nonce), None)
    if request is None:
        raise Refused("That request was already answered, so nothing was changed.")
    answers = _answers(_questions(request), picked or []) if allow else {}
    await core.call(Answer(session, nonce, allow, answers, "" if allow else message.strip()))


@intent
async def set_answering(core: Core, on: bool) -> None:
    """Turn answering from the board on or off, for every chat and browser."""
    await core.call(SetAnswering(on))
