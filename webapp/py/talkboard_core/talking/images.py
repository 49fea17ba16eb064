"""Images that go with a message or a first prompt."""

from talkboard_core.kernel import Core, Refused, intent
from talkboard_wire.mod import IMAGE_BYTES, IMAGES_PER_MESSAGE, StoreImage, image_kind


def with_images(text: str, paths: list[str]) -> str:
    """A prompt that names saved images, as Claude Code names those pasted into it."""
    if len(paths) > IMAGES_PER_MESSAGE:
        raise Refused(f"A message can have {IMAGES_PER_MESSAGE} images at most.")
    return "\n\n".join(filter(None, [text, "\n".join(f"[Image: source: {path}]" for path in paths)]))


@intent
def check_image(core: Core, name: str, size: int, head: bytes, attached: int) -> None:
    """Refuse a file that cannot join the `attached` ones. `head` is its first twelve bytes."""
    if not image_kind(head):
        raise Refused(f"{name} is not a PNG, JPEG, GIF or WebP image.")
    if size > IMAGE_BYTES:
        raise Refused(f"{name} is larger than {IMAGE_BYTES // 2**20} MB.")
    if attached >= IMAGES_PER_MESSAGE:
        raise Refused(f"{name} was left out: a message can have {IMAGES_PER_MESSAGE} images at most.")


@intent
async def store_image(core: Core, data: bytes, folder: str, session: str | None = None) -> str:
    """Save an image where a chat started in `folder` can read it, and give its path."""
    return await core.call(StoreImage(folder, data, session))
