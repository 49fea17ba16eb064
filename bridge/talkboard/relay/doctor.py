"""What `talkboard doctor` says about notes."""

from talkboard.context import Context
from talkboard.failure import Failure
from talkboard.relay.courier import Courier


async def check(context: Context) -> list[tuple[bool, str]]:
    """Start a relay for each config folder, with nothing to send and no model call, and stop it."""
    lines = []
    configs = context.settings.configs
    for config in filter(lambda config: config.is_dir(), configs):
        subject = f"Notes to chats in {config}" if len(configs) > 1 else "Notes"
        courier = Courier(context, config)
        try:
            route = await courier.warm()
        except Failure as error:
            lines.append((False, f"{subject} cannot be sent. {error}"))
        else:
            how = "go word for word, with no model call."
            if route.why:
                how = f"go through a real model ({route.model}), which spends tokens. {route.why}"
            lines.append((not courier.unreached, f"{subject} {how}"))
        finally:
            await courier.stop()
    return lines
