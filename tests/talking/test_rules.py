"""The small rules of talking: what is shown, what is an image, and which record is a prompt."""

import asyncio
import json
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.mod import images
from talkboard.mod.store import WEEK_MS
from talkboard.settings import Settings
from talkboard_core.kernel import Refused
from talkboard_core.talking.images import check_image
from talkboard_core.talking.sightings import is_prompt, mark_of
from talkboard_core.talking.visible import reveal
from talkboard_core.transcripts.records import parse
from talkboard_wire.mod import IMAGE_BYTES, StoreImage, image_kind

GIF = b"GIF89a" + bytes(20)


@given(st.text(st.characters() | st.sampled_from("a \n\r\u202e\u200b\ufe0f\u3164\xa0")))
def test_revealed_text_loses_nothing_and_hides_nothing(text):
    pieces = reveal(text)
    spelled = (
        "".join(chr(int(code[2:], 16)) for code in piece.text.split()) if piece.unseen else piece.text
        for piece in pieces
    )
    assert "".join(spelled) == text
    plain = set("".join(piece.text for piece in pieces if not piece.unseen)) - set(" \n\t")
    assert not [c for c in plain if unicodedata.category(c)[0] in "CZ" or c in "\ufe0f\u3164"]


def record(content, **fields):
    return parse(json.dumps({"type": "user", "message": {"content": content}, **fields}).encode())


@given(st.text(min_size=1, max_size=400).filter(str.strip))
def test_a_prompt_is_recognised_as_it_was_sent_or_trimmed(prompt):
    assert is_prompt(record(prompt), mark_of(prompt))
    assert is_prompt(record(prompt.strip()), mark_of(prompt))
    assert is_prompt(record(f"one that had been waiting\n{prompt}"), mark_of(prompt))


@pytest.mark.parametrize(
    "other",
    [
        record("casino"),
        record("no, thanks"),
        record("no", isMeta=True),
        record("no", isSidechain=True),
        record("no", type="assistant"),
        record([{"type": "tool_result", "content": "no"}]),
    ],
)
def test_other_records_are_not_taken_for_a_prompt(other):
    assert not is_prompt(other, mark_of("no"))


def test_images_are_told_by_their_content():
    heads = [b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff\xe0", GIF, b"RIFF....WEBP", b"RIFF....WAVE", b"<svg", b""]
    assert list(map(image_kind, heads)) == ["png", "jpeg", "gif", "webp", None, None, None]
    check_image(None, "a.txt", IMAGE_BYTES, GIF, attached=4)
    with pytest.raises(Refused, match="10 MB"):
        check_image(None, "a.gif", IMAGE_BYTES + 1, GIF, attached=0)
    with pytest.raises(Refused, match="5 images"):
        check_image(None, "a.gif", 26, GIF, attached=5)


@pytest.mark.parametrize("name", ["é 😀.x", "long" * 60])
def test_an_image_goes_in_the_folder_that_claude_code_makes(sandbox, name):
    folder = sandbox.trust(sandbox.home / name)
    sandbox.run("-p", stdin="hi", cwd=folder)
    assert [made.name for made in sandbox.config.glob("projects/*")] == [images.slug(str(folder))]


def test_images_are_deleted_after_a_week_and_bad_ones_refused(tmp_path, monkeypatch):
    environ = {
        "HOME": str(tmp_path),
        "TALKBOARD_DATA": str(tmp_path / "data"),
        "CLAUDE_CODE_TMPDIR": str(tmp_path),
    }
    kept = images.Images(Context(Settings.read(environ)))

    def store(data):
        with ThreadPoolExecutor() as thread:  # Playwright may have an event loop on this one
            return Path(thread.submit(asyncio.run, kept.store(StoreImage("/my/shop", data))).result())

    old = store(GIF)
    assert re.fullmatch(r"claude-\d+/-my-shop/talkboard/[0-9a-f]{24}\.gif", str(old.relative_to(tmp_path)))
    stranger = old.with_name("mine.gif")
    stranger.write_bytes(GIF)
    later = images.now() + WEEK_MS
    monkeypatch.setattr(images, "now", lambda: later)
    new = store(GIF)
    kept.sweep()
    assert sorted(old.parent.iterdir()) == sorted([new, stranger])
    for bad in (b"<svg/>", GIF + bytes(IMAGE_BYTES)):
        with pytest.raises(Failure):
            store(bad)
