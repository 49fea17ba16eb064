"""`talkboard lets store`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ..data import Json, Refusal, encode
from . import Store
from .staging import Staged


def carry_out(args: Namespace, home: Path) -> list[str]:
    """Do one action, and return the lines to print."""
    with closing(Store(home)) as store:
        match args.action:
            case "stores":
                return [f"{row['name']:<16} {row['repo']}" for row in store.catalog.stores()] or [
                    "No stores."
                ]
            case "add":
                return list(_synced([store.catalog.add(args.name, args.repo)]))
            case "sync":
                return list(_synced(store.catalog.sync())) or ["No stores."]
            case "search":
                found = store.catalog.search(" ".join(args.query))
                return [_line(row, row.get("description") or row.get("title", "")) for row in found] or [
                    "No match."
                ]
            case "installed":
                rows = store.installed()
                return [_line(row, f"{row['version']} {row['sha'][:12]} {row['repo']}") for row in rows] or [
                    "None."
                ]
            case "inspect":
                return _inspected(store.inspect(args.name, args.path, args.ref, args.sha))
            case "install":
                return _install(store, store.inspect(args.name, args.path, args.ref, args.sha), args.force)
            case "update":
                return _install(store, store.stage_update(args.name, args.ref, args.sha), args.force)
            case _:
                return [f"Removed {store.remove(args.name, args.force)['name']}"]


def _line(row: Json, text: str) -> str:
    return f"{row['name']:<16} {text}"


def _synced(reports: list[Json]) -> Iterator[str]:
    if failed := [report for report in reports if not report["ok"]]:
        problems = [f"{report['store']}: {problem}" for report in failed for problem in report["problems"]]
        raise Refusal(f"{len(failed)} of {len(reports)} stores could not be fetched", problems=problems)
    for report in reports:
        yield f"{report['store']}: {report['uniques']} unique(s)"
        yield from (f"  {problem}" for problem in report["problems"])


def _inspected(staged: Staged) -> list[str]:
    report = staged.report()
    if not report["ok"]:
        raise Refusal(f"{staged.listing.repo} at {staged.sha[:12]} has problems", problems=report["problems"])
    shown = {key: value for key, value in report.items() if value and key not in ("ok", "stage")}
    return [
        f"{key:<16} {value if isinstance(value, str) else encode(value).decode()}"
        for key, value in shown.items()
    ]


def _install(store: Store, staged: Staged, force: bool) -> list[str]:
    if store.is_current(staged):
        return [f"{staged.unique.name} is installed at {staged.sha[:12]} already"]
    if not store.question(staged, force).ask_in_terminal():
        raise Refusal("nothing was installed")
    done = store.install(staged, force)
    return [f"Installed {done['name']} {done['version']} in {done['dir']}"]
