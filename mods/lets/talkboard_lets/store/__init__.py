"""Installs uniques from git: exactly the bytes that were inspected. The caller gets the person's consent."""

import os
import shlex
import shutil
import tempfile
from pathlib import Path

from ..data import Json, Refusal, now_ms
from ..home import editing, make_folder, read_json
from ..manifest import NAME
from ..question import Question
from ..registry import DEFAULTS, digest
from . import git
from .catalog import Catalog, Listing
from .staging import Staged, stage

_STAGES_KEPT = 8


class Store:
    """What is installed under `uniques/`, and what this process has inspected."""

    def __init__(self, home: Path) -> None:
        self.catalog = Catalog(home)
        self._uniques = home / "uniques"
        self._ledger = self._uniques / ".installed.json"
        self._staging = home / "stores" / "_staging" / str(os.getpid())
        self._inspected: list[Staged] = []

    def _records(self) -> Json:
        return dict(read_json(self._ledger).get("uniques", {}))

    def installed(self) -> list[Json]:
        """Every unique that the store put here."""
        return [
            {"name": name, **record}
            for name, record in self._records().items()
            if (self._uniques / name).exists()
        ]

    def _record(self, name: str) -> Json:
        if not NAME.fullmatch(name):
            raise Refusal(f"{name} is not a unique's name")
        if name not in (records := self._records()):
            raise Refusal(f"{name} was not installed from a store", 404)
        return dict(records[name])

    def inspect(self, name: str, path: str = "", ref: str = "", sha: str = "") -> Staged:
        """Fetch a store's entry or a git URL, and say what it is."""
        repo = git.address(name)
        return self._stage(Listing("", repo) if repo else self.catalog.find(name.strip()), path, ref, sha)

    def _stage(self, listing: Listing, path: str, ref: str, sha: str) -> Staged:
        pinned = listing.sha.lower()
        listing.path = path or listing.path
        if ref or sha:
            listing.ref, listing.sha = ref, sha
        staged = stage(listing, self._staging)
        if not staged.sha.startswith(pinned):
            staged.faults.append(
                f"the commit {staged.sha[:12]} is not the one that the store lists, {pinned[:12]}"
            )
        self._inspected.append(staged)
        if len(self._inspected) > _STAGES_KEPT:
            shutil.rmtree(self._inspected.pop(0).unique.folder, ignore_errors=True)
        return staged

    def staged(self, name: str, path: str = "", ref: str = "", sha: str = "") -> Staged:
        """The latest inspection that fits this request. Only if there is none is anything fetched."""
        for staged in reversed(self._inspected):
            listing = staged.listing
            named = (git.address(name) or name.strip()) in (listing.repo, listing.name or staged.unique.name)
            if (
                named
                and path in ("", listing.path)
                and ref in ("", listing.ref)
                and staged.sha.startswith(sha.lower())
            ):
                return staged
        return self.inspect(name, path, ref, sha)

    def stage_update(self, name: str, ref: str = "", sha: str = "") -> Staged:
        """Inspect what an installed unique would become. A pin moves only with its store, or when told to."""
        record = self._record(name)
        if record["store"]:
            for report in self.catalog.sync():
                if report["store"] == record["store"] and not report["ok"]:
                    raise Refusal(f"the store {record['store']} cannot be read", problems=report["problems"])
            return self._stage(self.catalog.find(name, record["store"]), "", ref, sha)
        pin = record["sha"] if record["pinned"] else ""
        listing = Listing(name, record["repo"], ref=ref or record["ref"], sha=sha or ("" if ref else pin))
        return self._stage(listing, record["path"], "", "")

    def is_current(self, staged: Staged) -> bool:
        """Whether exactly this is installed already."""
        name = staged.unique.name
        record = self._records().get(name, {})
        same = (record.get("repo"), record.get("sha")) == (staged.listing.repo, staged.sha)
        return same and not staged.faults and digest(self._uniques / name, hidden=True) == staged.digest

    def _is_edited(self, name: str, record: Json) -> bool:
        folder = self._uniques / name
        return folder.exists() and digest(folder, hidden=True) != record["contentSha256"]

    def _doubts(self, staged: Staged, force: bool) -> list[str]:
        """Refuse what must not be installed, and return what `force` has overridden."""
        name, doubts = staged.unique.name, list(staged.doubts)
        if staged.faults:
            raise Refusal("this unique cannot be installed, even with force", problems=staged.faults + doubts)
        record = self._records().get(name)
        if record is None and os.path.lexists(self._uniques / name):
            raise Refusal(f"{self._uniques / name} did not come from a store. Move it away first.")
        if record and self._is_edited(name, record):
            doubts.append(f"your changes to the installed {name} will be lost")
        if doubts and not force:
            raise Refusal("there are problems, which only force overrides", problems=doubts)
        return doubts

    def question(self, staged: Staged, force: bool) -> Question:
        """What to ask the person."""
        warnings = self._doubts(staged, force)
        listing, name, about = staged.listing, staged.unique.name, staged.unique.manifest
        old = self._records().get(name)
        if old and old["repo"] != listing.repo:
            warnings.append(f"it replaces a {name} that came from {old['repo']}")
        if name in DEFAULTS:
            warnings.append(f"it takes the place of talkboard's own {name}")
        source = (
            [name] if listing.store else [listing.repo, *(["--path", listing.path] if listing.path else [])]
        )
        command = [
            "talkboard",
            "lets",
            "store",
            "install",
            *source,
            "--sha",
            staged.sha,
            *["--force"] * force,
        ]
        facts = {
            "Unique": f"{about['title']} {about['version']}" + (f" (now {old['version']})" if old else ""),
            "It says": about.get("description", ""),
            "From": listing.repo + (f", folder {listing.path}" if listing.path else ""),
            "Store": listing.store,
            "Commit": staged.sha,
            "Content hash": staged.digest[:16],
            "Files": f"{len(staged.files)}, which you can read in {staged.unique.folder}",
            "May ask to run": ", ".join(staged.unique.languages),
        }
        return Question(
            title=f"{'Update' if old else 'Install'} {name}?",
            consequence="Its page will run in your browser, and Claude will read its guide and events.",
            facts=tuple((label, value) for label, value in facts.items() if value),
            yes="Update" if old else "Install",
            command=shlex.join(command),
            warnings=tuple(f"{warning}." for warning in warnings),
        )

    def install(self, staged: Staged, force: bool) -> Json:
        """Put the staged bytes in place, after checking that they still are the ones inspected."""
        name, listing = staged.unique.name, staged.listing
        with (
            tempfile.TemporaryDirectory(prefix=".install-", dir=make_folder(self._uniques)) as scratch,
            editing(self._ledger) as ledger,
        ):
            self._doubts(staged, force)
            new, target = Path(scratch, "new"), self._uniques / name
            if staged.unique.folder.is_dir():
                shutil.copytree(staged.unique.folder, new, symlinks=True)
            if digest(new, hidden=True) != staged.digest:
                raise Refusal("the staged files have changed since they were inspected. Inspect it again.")
            if os.path.lexists(target):
                target.rename(Path(scratch, "old"))
            new.rename(target)
            ledger.setdefault("uniques", {})[name] = {
                "repo": listing.repo,
                "sha": staged.sha,
                "version": staged.unique.manifest["version"],
                "installedAt": now_ms(),
                "manifestSha256": staged.manifest_sha256,
                "contentSha256": staged.digest,
                "path": listing.path,
                "ref": listing.ref,
                "pinned": bool(listing.sha),
                "store": listing.store,
            }
        return self.receipt(staged)

    def receipt(self, staged: Staged) -> Json:
        """The result of `install`."""
        name, version = staged.unique.name, staged.unique.manifest["version"]
        return {
            "installed": True,
            "name": name,
            "dir": str(self._uniques / name),
            "version": version,
            "sha": staged.sha,
        }

    def remove(self, name: str, force: bool) -> Json:
        """Delete a unique that the store installed. Its saved sessions stay."""
        if self._is_edited(name, self._record(name)) and not force:
            raise Refusal(f"{name} has changes of yours, which only force removes")
        with editing(self._ledger) as ledger:
            if (self._uniques / name).exists():
                shutil.rmtree(self._uniques / name)
            ledger["uniques"].pop(name, None)
        return {"removed": True, "name": name}

    def close(self) -> None:
        """Delete what was staged."""
        shutil.rmtree(self._staging, ignore_errors=True)
