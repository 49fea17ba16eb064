"""`talkboard lets`."""


def main(argv: list[str]) -> int:
    """With no arguments, be the MCP server. Otherwise run one command and return its exit status."""
    if not argv:
        from .server import serve

        serve()
    if argv == ["hook"]:
        from .hook import main as hook

        return hook()
    from .commands import run

    return run(argv)
