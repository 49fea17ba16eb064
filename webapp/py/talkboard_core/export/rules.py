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
    """The last group that took part in a match is the value, and `accepts` has the last word on it.

    Patterns are slow, so one is tried only on a text that has one of its `cues`, in any case.
    """

    kind: Kind
    cues: tuple[str, ...]
    pattern: re.Pattern[str]
    accepts: Callable[[str], object] = bool


LONG_WORD = "LONG"  # the cue of a text with 32 characters between two spaces

_PASSWORD = r"(?:pass(?:word|wd|phrase)|[_;](?:pass|pwd|pw))"
_SECRET = (
    r"(?:secret|token|credentials?|(?:api|access|private|secret|auth|license|account)[ -]?key|_key|_auth)"
)
_ASSIGNED = r"""(?:\\?["'`]|\*\*)?[^\S\n]{0,40}(?::=|=>|=(?!=)|:(?!:))(?:\*\*(?= ))?[^\S\n]{0,40}"""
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


def _is_told_key(value: str) -> bool:
    return _is_key(value) and _is_no_word(value)


def _is_set_key(value: str) -> bool:
    return len(value) >= 6 and _is_value(value) and not re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value)


def _is_hex_key(value: str) -> bool:
    """Forty hex digits are a git commit."""
    return len(value) != 40 and len(set(value)) > 6


def _rule(kind: Kind, cues: str, pattern: str, accepts: Callable[[str], object] = bool) -> Rule:
    return Rule(kind, tuple(cues.split()), re.compile(pattern), accepts)


_SECRET_CUES, _PASSWORD_CUES = "secret token credential key _auth", "pass _pw ;pw"
_PREFIX_CUES = "sk- k_live k_test whsec_ ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat xox aiza ya29 pypi- akia asia"
_PRIVATE_KEY = (
    r"-----BEGIN[A-Z ]{0,20} PRIVATE KEY[A-Z ]{0,6}-----"
    r"(?:(?:(?!-----BEGIN)[\s\S]){0,20000}?-----END[A-Z ]{0,40}-----|(?:(?:\s|\\n)*[\w+/=]{16,})+)"
)
_SCHEME = r"""(?:bearer|authorization["']?: *["']?(?:basic|token))"""
_TOLD = r"(?:(?: (?:for|of|on)(?: \S{1,40}){1,4}?)? (?:is|was|to))?:? +"

RULES = (
    _rule("socket", "uds:", rf"uds:{_PATH}*[^\s\"'`<>()\[\],;.:]"),
    _rule("socket", "sock", rf"(?<![\w.~/-])[~/]{_PATH}{{0,300}}?(?:\.sock\b|cc-socks[\w/-]*(?:\.sock)?)"),
    _rule("socket", "pipe", rf"\\\\+\.\\+pipe\\{_PATH}+"),
    _rule("secret", "-----", _PRIVATE_KEY),
    _rule("secret", _PREFIX_CUES, rf"(?<![A-Za-z0-9])(?:{_PREFIXES})[\w-]{{8,}}"),
    _rule("secret", "sk-", r"(?<![\w-])sk-[\w-]{20,}", lambda value: re.search(r"\d", value)),
    _rule("secret", "eyj", r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]+(?:\.[\w-]*)?"),
    _rule("secret", "bearer authorization", rf"(?i){_SCHEME} +([\w.~+/=-]{{8,}})", _is_key),
    _rule("secret", "=", r"[#?&](?:code|t|key|sig|signature)=([\w.%~+/-]{16,})"),
    _rule("secret", "cookie", r"(?i:cookie): *(\w+=[^\n\"'`]+)"),
    _rule("secret", _SECRET_CUES, rf"(?i){_SECRET}{_ASSIGNED}{_VALUE}", _is_key),
    _rule("secret", _SECRET_CUES, rf"(?:SECRET|TOKEN|_KEY)={_VALUE}", _is_set_key),
    _rule(
        "secret",
        _SECRET_CUES,
        rf"(?i)(?:secret|token|(?:api|secret)_?key){_ASSIGNED}(?:{_QUOTED})",
        _is_set_key,
    ),
    _rule("secret", _SECRET_CUES, rf"(?i)(?:--[a-z-]{{0,20}}{_SECRET}|{_SECRET} is) +{_VALUE}", _is_told_key),
    _rule("secret", LONG_WORD, r"(?<![\w+/-])[A-Za-z0-9+/_-]{32,}={0,2}", looks_random),
    _rule("secret", LONG_WORD, r"(?<![\w/-])(?<!sha256[:=])[0-9a-f]{32,}\b", _is_hex_key),
    _rule("password", _PASSWORD_CUES, rf"(?i){_PASSWORD}{_ASSIGNED}{_VALUE}", _is_value),
    _rule("password", _PASSWORD_CUES, rf"(?i)--password +(?!-){_VALUE}", _is_value),
    _rule("password", _PASSWORD_CUES, rf"(?i){_PASSWORD}(?= [a-z]){_TOLD}(?:{_QUOTED})", _is_value),
    _rule("password", _PASSWORD_CUES, rf"(?i){_PASSWORD}{_TOLD}{_VALUE}", _is_no_word),
    _rule("password", "://", r"://[^\s:/@]{0,100}:([^\s/]{1,200})@", _is_value),
    _rule("password", "://", r"://[^\s:/@]{0,100}:(?!\d+…)([^\s/@]{1,200})…$"),
    _rule(
        "password", "curl", r"""curl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{1,100}:([^\s"']+)""", _is_value
    ),
    _rule(
        "password", "mysql sshpass", r"""(?:mysql[^\n]{0,200}? -p|sshpass -p ?)["']?([^\s"']+)""", _is_value
    ),
)
_CUES = {cue for rule in RULES for cue in rule.cues}


def spans_in(text: str) -> Iterator[Span]:
    """All that the rules find. Spans may overlap."""
    lowered = text.lower()
    present = {cue for cue in _CUES if cue in lowered}
    if max(map(len, text.split()), default=0) >= 32:
        present.add(LONG_WORD)
    for kind, cues, pattern, accepts in RULES:
        for match in () if present.isdisjoint(cues) else pattern.finditer(text):
            group = match.lastindex or 0
            if accepts(match[group]):
                yield Span(*match.span(group), kind)
