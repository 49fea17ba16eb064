"""Codes, the browsers' lasting keys, and the bearer of this run.

Page and bridge share a secret: at first the code in the printed link, and from then on a key that both
derive from it. Neither is ever sent. Each side proves that it has the secret with an HMAC over the origin
and a nonce from each, the bridge first.
"""

import hashlib
import hmac
import os
import time
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from talkboard.disk import write_atomically
from talkboard.failure import Failure, cause_of
from talkboard.settings import Settings

KEYS_FILE = "browsers.json"
CODE_SECONDS = 10 * 60
BROWSERS = 200  # past this, the oldest key goes
OPEN_CHALLENGES = 256


class _Stored(msgspec.Struct):
    version: int
    keys: list[bytes]


@dataclass(frozen=True)
class _Challenge:
    id: str
    page_nonce: str


def id_of(secret: bytes) -> str:
    """The public name of a code or a key."""
    return hashlib.sha256(b"id\n" + secret).hexdigest()[:32]


def sign(secret: bytes, purpose: str, origin: str, page_nonce: str, bridge_nonce: str) -> bytes:
    """The proof of `bridge` or `page`, or the new `key`. With the origin in it, it is void on other ports."""
    return hmac.digest(secret, "\n".join([purpose, origin, page_nonce, bridge_nonce]).encode(), "sha256")


class Keys:
    """Decides who has proved what."""

    def __init__(self, settings: Settings) -> None:
        self._origin = settings.origin
        self._file = settings.data / KEYS_FILE
        self._keys = {id_of(key): key for key in self._stored()}
        self._codes: dict[str, tuple[bytes, float]] = {}
        self._challenges: dict[str, _Challenge] = {}
        self._bearer = os.urandom(32).hex()

    def expect(self, code: str) -> None:
        """Let one browser in with this code, if it comes soon."""
        self._codes = {id: held for id, held in self._codes.items() if self._secret(id)}
        self._codes[id_of(code.encode())] = (code.encode(), time.time() + CODE_SECONDS)

    def admits(self, bearer: str) -> bool:
        """Whether this is the bearer of this run."""
        return hmac.compare_digest(bearer.encode(), self._bearer.encode())

    def challenge(self, id: str, page_nonce: str) -> tuple[str, str] | None:
        """The bridge's nonce and proof, or None if it has no such secret."""
        if not (secret := self._secret(id)):
            return None
        nonce = os.urandom(16).hex()
        self._challenges[nonce] = _Challenge(id, page_nonce)
        if len(self._challenges) > OPEN_CHALLENGES:
            del self._challenges[next(iter(self._challenges))]
        return nonce, sign(secret, "bridge", self._origin, page_nonce, nonce).hex()

    def answer(self, nonce: str, proof: str) -> str | None:
        """The bearer, if the page's proof is right. A code is spent by this, and its key stored."""
        challenge = self._challenges.pop(nonce, None)
        if not challenge or not (secret := self._secret(challenge.id)):
            return None
        signed = (self._origin, challenge.page_nonce, nonce)
        if not hmac.compare_digest(proof.encode(), sign(secret, "page", *signed).hex().encode()):
            return None
        if self._codes.pop(challenge.id, None):
            self._keep(sign(secret, "key", *signed))
        return self._bearer

    def revoke(self) -> None:
        """Forget every key and code, and void the bearer."""
        self._keys.clear()
        self._codes.clear()
        self._bearer = os.urandom(32).hex()
        try:
            self._file.unlink(missing_ok=True)
        except OSError as error:
            raise Failure(f"Could not remove {self._file}: {cause_of(error)}.") from error

    def _secret(self, id: str) -> bytes | None:
        code, expires = self._codes.get(id, (None, 0))
        return code if time.time() < expires else self._keys.get(id)

    def _stored(self) -> list[bytes]:
        try:
            stored = msgspec.json.decode(self._file.read_bytes(), type=_Stored)
        except (OSError, msgspec.DecodeError):
            return []
        return stored.keys if stored.version == 1 else []

    def _keep(self, key: bytes) -> None:
        """On a full disk the key lasts for this run, so that the user can still get in and be told."""
        keys = [*self._keys.values(), key][-BROWSERS:]
        self._keys = {id_of(key): key for key in keys}
        with suppress(OSError):
            write_atomically(self._file, msgspec.json.encode(_Stored(1, keys)), sync=False)
