"""Where a text holds a key, a token, a password or a socket's path.

The page runs secretlint, which knows each vendor's exact format. These rules add what a chat's text needs
besides: values known by their label or their look, and secrets that were cut short. Every pattern starts
at a literal or a boundary and repeats within bounds, so that time stays linear.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

Kind = Literal["secret", "password", "socket"]


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


class Rule(NamedTuple):
    """The last group that took part in a match is the value, and `accepts` has the last word on it."""

    kind: Kind
    pattern: re.Pattern[str]
    accepts: Callable[[str], object] = bool


_PASSWORD = r"(?:pass(?:word|wd|phrase)|[_;](?:pass|pwd|pw))"
_SECRET = (
    r"(?:secret|token|credentials?|(?:api|access|private|secret|auth|license|account)[ -]?key|_key|_auth)"
)
_ASSIGNED = r"""(?:\\?["'`]|\*\*)?[ \t]{0,40}(?::=|=>|=(?!=)|:(?!:))(?:\*\*(?= ))?[ \t]{0,40}"""
_QUOTED = r"""\\?"([^"\n]{1,500}?)\\?"|'([^'\n]{1,500})'|`([^`\n]{1,500})`|“([^”\n]{1,500})”"""
_VALUE = rf"""(?:{_QUOTED}|["'`]?([^\s"'`]*[^\s"'`.,;)}}\]]))"""
_PREFIXES = (
    r"sk-(?:ant|proj|or|svcacct|admin)-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-"
    r"|AIza|ya29\.|pypi-AgE|AKIA|ASIA(?=[A-Z0-9]{16})"
)
_PATH = r"""[^\s"'`<>()\[\],;]"""

# A variable, a call, a type or a word about the value, in place of the value.
_STAND_IN = re.compile(
    r"\$\{?[A-Z_]+\}?|\$[{(].*|<[\w -]+>|\{\{.*|\{\w+\}?|%\w+%|[*x•.…]+|\[masked.*"
    r"|[a-z_]+(?:\.[A-Za-z_]+)*[(\[][A-Za-z_.]*"
    r"|(?:process\.env|self|this|settings|config|args|req|request|user)\.[A-Za-z_.]+"
    r"|(?i:str|string|bytes|bool|boolean|none|null|nil|undefined|true|false|required|optional|password|the|a)"
)


def _is_value(value: str) -> bool:
    return not _STAND_IN.fullmatch(value)


def _is_key(value: str) -> bool:
    return len(value) >= 8 and _is_value(value) and " " not in value and not _is_name(value)


def _is_name(value: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z][a-z]{0,13}|[a-z]+(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+", value))


def _is_no_word(value: str) -> bool:
    return len(value) >= 6 and _is_value(value) and not re.fullmatch(r"[A-Za-z]?[a-z_-]+[:!?]?", value)


def looks_random(word: str) -> bool:
    """Whether digits, capitals and small letters alternate as they do by chance, and not in names."""
    if re.match(r"toolu_|msg_|req_|sha\d+-", word):
        return False
    kinds = [1 if c.isdigit() else 2 if c.isupper() else 3 for c in word[:200] if c.isalnum()]
    changes = sum(before != after for before, after in pairwise(kinds))
    return {2, 3} <= set(kinds) and changes >= len(kinds) * (0.42 if 1 in kinds else 0.5)


def _rule(kind: Kind, pattern: str, accepts: Callable[[str], object] = bool) -> Rule:
    return Rule(kind, re.compile(pattern), accepts)


RULES = (
    _rule("socket", rf"uds:{_PATH}*[^\s\"'`<>()\[\],;.:]"),
    _rule("socket", rf"(?<![\w.~/-])[~/]{_PATH}{{0,300}}?(?:\.sock\b|cc-socks[\w/-]*(?:\.sock)?)"),
    _rule("socket", rf"\\\\+\.\\+pipe\\{_PATH}+"),
    _rule(
        "secret",
        r"-----BEGIN[A-Z ]{0,20} PRIVATE KEY[A-Z ]{0,6}-----"
        r"(?:(?:(?!-----BEGIN)[\s\S]){0,20000}?-----END[A-Z ]{0,40}-----|(?:(?:\s|\\n)*[\w+/=]{16,})+)",
    ),
    _rule("secret", rf"(?<![A-Za-z0-9])(?:{_PREFIXES})[\w-]{{8,}}"),
    _rule("secret", r"(?<![\w-])sk-[\w-]{20,}", lambda value: re.search(r"\d", value)),
    _rule("secret", r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]+(?:\.[\w-]*)?"),
    _rule("secret", r"(?i)(?:bearer|authorization[\"']?: *[\"']?(?:basic|token)) +([\w.~+/=-]{8,})", _is_key),
    _rule("secret", r"[#?&](?:code|t|key|sig|signature)=([\w.%~+/-]{16,})"),
    _rule("secret", r"(?i:cookie): *(\w+=[^\n\"'`]+)"),
    _rule("secret", rf"(?i){_SECRET}(?:{_ASSIGNED}){_VALUE}", _is_key),
    _rule(
        "secret",
        rf"(?i)(?:--[a-z-]{{0,20}}{_SECRET}|{_SECRET} is) +{_VALUE}",
        lambda v: _is_key(v) and _is_no_word(v),
    ),
    _rule("secret", r"(?<![\w+/-])[A-Za-z0-9+/_-]{32,}={0,2}", looks_random),
    # Forty hex digits are a git commit.
    _rule(
        "secret",
        r"(?<![\w/-])(?<!sha256[:=])[0-9a-f]{32,}\b",
        lambda value: len(value) != 40 and len(set(value)) > 6,
    ),
    _rule("password", rf"(?i){_PASSWORD}{_ASSIGNED}{_VALUE}", _is_value),
    _rule("password", rf"(?i)--password +(?!-){_VALUE}", _is_value),
    _rule("password", rf"(?i){_PASSWORD} (?:is|was|to):? +(?:{_QUOTED})", _is_value),
    _rule(
        "password",
        rf"(?i){_PASSWORD}(?:(?: (?:for|of|on)(?: [^\s]{{1,40}}){{1,4}}?)? (?:is|was|to))?:? +{_VALUE}",
        _is_no_word,
    ),
    _rule("password", r"://[^\s:/@]{0,100}:([^\s/]{1,200})@", _is_value),
    _rule("password", r"://[^\s:/@]{0,100}:(?!\d+…)([^\s/@]{1,200})…$"),
    _rule("password", r"""curl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']+)""", _is_value),
    _rule("password", r"""(?:mysql\w{0,5} [^\n]{0,200}?(?<= )-p|sshpass -p ?)["']?([^\s"']+)""", _is_value),
)


def spans_in(text: str) -> Iterator[Span]:
    """All that the rules find. Spans may overlap."""
    for kind, pattern, accepts in RULES:
        for match in pattern.finditer(text):
            group = match.lastindex or 0
            if accepts(match[group]):
                yield Span(*match.span(group), kind)
