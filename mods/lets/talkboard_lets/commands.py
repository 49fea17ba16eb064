"""The commands of `talkboard lets`, for people and for the board."""

import argparse
import http.client
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

from . import authoring, manifest, registry
from .data import Refusal, decode
from .home import home_folder, project_folder, read_json
from .host import run_file
from .question import Question

Arguments = argparse.Namespace


def _say(*lines: object) -> None:
    for line in lines:
        print(Question.printable(line))


def _folder(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _new(args: Arguments) -> None:
    folder = authoring.create(args.name, args.dir or home_folder() / "uniques")
    _say(f"Made {folder}")
    found = [unique.folder for unique in registry.scan(home_folder(), project_folder())]
    if folder.resolve() not in found:
        _say(f"For chats to find it, add {folder.parent} to LETS_UNIQUES_DIRS.")
    _say(f"Open it from a chat with: /lets {args.name}")


def _check(args: Arguments) -> None:
    unique = manifest.load(args.dir.parent if args.dir.name == manifest.FILE else args.dir, "checked")
    if unique.problems:
        raise Refusal(f"{args.dir} is not a valid unique", problems=unique.problems)
    _say(*(f"warning: {warning}" for warning in authoring.warnings_for(unique)))
    _say(f"{unique.name} {unique.manifest['version']} is valid")


def _list(_: Arguments) -> None:
    for unique in registry.scan(home_folder(), project_folder()):
        about = "invalid: " + "; ".join(unique.problems) if unique.problems else unique.manifest["title"]
        _say(f"{unique.name:<16} {unique.source:<8} {about}")


def _allow(args: Arguments) -> None:
    from .runner.grants import Grants

    grants, unique = Grants(home_folder()), registry.find(home_folder(), project_folder(), args.name)
    question, content = grants.question(unique)
    if not question.ask_in_terminal():
        raise Refusal("nothing was changed")
    grants.grant(unique, content)
    _say(f"{unique.name} may run code until its files change")


def _revoke(args: Arguments) -> None:
    from .runner.grants import Grants

    had = Grants(home_folder()).revoke(args.name)
    _say(f"{args.name} may no longer run code" if had else f"{args.name} was not allowed to run code")


def _print_url(pid: int, route: str, query: dict[str, str]) -> None:
    run, gone = read_json(run_file(home_folder(), pid)), Refusal(f"no lets engine with pid {pid} is running")
    if not run:
        raise gone
    with closing(http.client.HTTPConnection("127.0.0.1", run["port"], timeout=30)) as connection:
        try:
            connection.request("POST", f"{route}?{urlencode(query)}", headers={"x-lets-token": run["token"]})
            answer = decode(connection.getresponse().read())
        except (OSError, ValueError, http.client.HTTPException):
            raise gone from None
    if "url" not in answer:
        raise Refusal(answer["error"], problems=answer.get("problems", []))
    print(answer["url"])


def _show(args: Arguments) -> None:
    _print_url(args.engine_pid, "/lip/show", {"w": args.window_id})


def _resume(args: Arguments) -> None:
    _print_url(args.engine_pid, "/lip/resume", {"unique": args.unique, "id": args.session_id})


def _store(args: Arguments) -> None:
    from .store.commands import carry_out

    _say(*carry_out(args, home_folder()))


def parser() -> argparse.ArgumentParser:
    """Every command and flag."""
    top = argparse.ArgumentParser(
        prog="talkboard lets",
        description="With no command, run the lets engine as an MCP server on stdin and stdout.",
    )
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, act: Callable[[Arguments], None], purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(act=act)
        return added

    command("list", _list, "list the uniques that chats in this folder can open")
    new = command("new", _new, "make a working unique to start from")
    new.add_argument("name")
    new.add_argument("--dir", type=_folder, help="the folder to make it in (default: uniques/ in LETS_HOME)")
    command("check", _check, "validate a unique").add_argument("dir", type=_folder, nargs="?", default=".")
    command("allow", _allow, "let a unique run code").add_argument("name")
    command("revoke", _revoke, "stop a unique from running code").add_argument("name")
    show = command("show", _show, "print the URL of an open window")
    show.add_argument("engine_pid", type=int)
    show.add_argument("window_id")
    resume = command("resume", _resume, "open a saved session in a new window, and print its URL")
    resume.add_argument("engine_pid", type=int)
    resume.add_argument("unique")
    resume.add_argument("session_id")
    _add_store_actions(command("store", _store, "find, install, update and remove uniques"))
    return top


def _add_store_actions(store: argparse.ArgumentParser) -> None:
    actions = store.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, purpose, words in (
        ("stores", "list the stores", ""),
        ("add", "add a store: a git repository with an index.json", "name repo"),
        ("sync", "fetch every store's index again", ""),
        ("inspect", "show what an entry or a git URL holds", "name --path --ref --sha"),
        ("install", "inspect an entry or a git URL, ask, and install it", "name --path --ref --sha --force"),
        ("update", "inspect a newer version, ask, and install it", "name --ref --sha --force"),
        ("installed", "list what was installed", ""),
        ("remove", "delete an installed unique", "name --force"),
    ):
        action = actions.add_parser(name, help=purpose, description=purpose)
        for word in words.split():
            if word == "--force":
                action.add_argument(
                    word, action="store_true", help="accept programs in it, or lose your edits"
                )
            else:
                action.add_argument(word, default="")
    actions.add_parser("search", help="search the stores").add_argument("query", nargs="*")


def run(argv: list[str]) -> int:
    """Run one command, and return its exit status."""
    args = parser().parse_args(argv)
    try:
        args.act(args)
    except (Refusal, OSError) as error:
        problems = error.body.get("problems", []) if isinstance(error, Refusal) else []
        for line in (f"talkboard lets: {error}", *(f"  {problem}" for problem in problems)):
            print(Question.printable(line), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
