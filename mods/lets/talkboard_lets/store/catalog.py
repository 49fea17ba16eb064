"""Stores: git repositories whose `index.json` lists uniques."""

from pathlib import Path
from typing import Any

import msgspec

from ..data import MIB, Json, Refusal, decode, now_ms, shaped
from ..home import StoreConfig, editing, read_config, read_json, write_json
from ..manifest import NAME
from . import git

MAX_INDEX_BYTES = 4 * MIB
_PROBLEMS_LISTED = 20


class Listing(msgspec.Struct, rename="camel", omit_defaults=True):
    """A store's entry for a unique."""

    name: str
    repo: str
    title: str = ""
    description: str = ""
    path: str = ""
    ref: str = ""
    sha: str = ""
    manifest_sha256: str = ""
    verified: bool = False
    tags: list[str] = []
    author: Any = None
    store: str = ""


class Catalog:
    """The configured stores, with a copy of each one's index under `stores/`."""

    def __init__(self, home: Path) -> None:
        self.home = home

    def stores(self) -> list[Json]:
        """Their names and repositories."""
        return [{"name": store.name, "repo": store.repo} for store in read_config(self.home).stores]

    def add(self, name: str, repo: str) -> Json:
        """Read a store's index and, if it has one, keep the store."""
        address = git.address(repo)
        if address is None:
            raise Refusal("a store's repo is an https://, git@ or ssh:// URL, or a local path")
        if any(store["name"] == name and store["repo"] != address for store in self.stores()):
            raise Refusal(f"another store is called {name}. Choose a new name, or edit config.json.")
        report = self._sync(StoreConfig(name, address))
        if not report["ok"]:
            raise Refusal(f"{address} is not a store", problems=report["problems"])
        with editing(self.home / "config.json") as config:
            others = [store for store in config.get("stores") or [] if store["name"] != name]
            config["stores"] = [*others, {"name": name, "repo": address}]
        return report

    def sync(self) -> list[Json]:
        """Fetch every index again. One that cannot be fetched keeps its last copy."""
        return [self._sync(store) for store in read_config(self.home).stores]

    def _copy(self, store: StoreConfig) -> Path:
        if not NAME.fullmatch(store.name):
            raise Refusal("a store's name is 2 to 32 lowercase letters, digits or dashes")
        return self.home / "stores" / store.name / "listings.json"

    def _sync(self, store: StoreConfig) -> Json:
        report, copy = {"store": store.name, "repo": store.repo}, self._copy(store)
        try:
            with git.fetched(git.address(store.repo) or store.repo) as commit:
                index = decode(commit.read("index.json", MAX_INDEX_BYTES))
            if not (
                isinstance(index, dict) and index.get("lip") == 1 and isinstance(index.get("uniques"), list)
            ):
                raise ValueError("it needs lip 1 and a list of uniques")
        except (Refusal, ValueError) as error:
            return {**report, "ok": False, "problems": [f"index.json: {error}"], "uniques": 0}
        listings, problems = [], []
        for number, raw in enumerate(index["uniques"], 1):
            try:
                listings.append(msgspec.to_builtins(_listing(raw, store)))
            except Refusal as refusal:
                problems.append(f"entry {number}: {refusal}")
        write_json(copy, {"repo": store.repo, "at": now_ms(), "uniques": listings})
        return {**report, "ok": True, "problems": problems[:_PROBLEMS_LISTED], "uniques": len(listings)}

    def _listings(self) -> list[Json]:
        stores = read_config(self.home).stores
        if not stores:
            raise Refusal("there is no store yet. Add one with: talkboard lets store add NAME REPO")
        for store in stores:
            if (
                read_json(self._copy(store)).get("repo") != store.repo
                and not (report := self._sync(store))["ok"]
            ):
                raise Refusal(f"the store {store.name} cannot be read", problems=report["problems"])
        return [listing for store in stores for listing in read_json(self._copy(store))["uniques"]]

    def search(self, query: str) -> list[Json]:
        """The entries with `query` in their name, title, description or tags."""

        def words(listing: Json) -> str:
            return " ".join(
                [
                    *(listing.get(key, "") for key in ("name", "title", "description")),
                    *listing.get("tags", []),
                ]
            )

        return [
            listing for listing in self._listings() if query.strip().casefold() in words(listing).casefold()
        ]

    def find(self, name: str, store: str = "") -> Listing:
        """The entry called `name`, in `store` or else in the first store that has one."""
        for listing in self._listings():
            if listing["name"] == name and store in ("", listing["store"]):
                return shaped(listing, Listing, "store entry")
        raise Refusal(f"no store lists {name}. Sync the stores, or give a git URL.", 404)


def _listing(raw: Any, store: StoreConfig) -> Listing:
    listing = shaped(raw, Listing, "entry")
    if not NAME.fullmatch(listing.name):
        raise Refusal(f"{listing.name} is not a unique's name")
    is_local = listing.repo.startswith("file://") or Path(listing.repo).is_absolute()
    if not (git.is_remote(listing.repo) or (is_local and not git.is_remote(store.repo))):
        raise Refusal(f"the repo of {listing.name} must start with https://, git@ or ssh://")
    listing.store = store.name
    return listing
