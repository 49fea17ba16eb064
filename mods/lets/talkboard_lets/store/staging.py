"""A unique that has been fetched and looked at, and is not installed."""

import hashlib
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from .. import manifest
from ..data import Json, Refusal
from ..home import make_folder
from ..manifest import Unique
from ..registry import digest
from . import git
from .catalog import Listing

_PROGRAMS = (".exe", ".dll", ".sh", ".ps1", ".bat", ".cmd", ".py", ".rb", ".php")
_FILES_LISTED = 100


@dataclass(frozen=True)
class Staged:
    """`faults` rule out installing it. `doubts` do so unless it is forced."""

    listing: Listing
    unique: Unique
    sha: str
    digest: str
    manifest_sha256: str
    files: list[str]
    faults: list[str]
    doubts: list[str]

    def report(self) -> Json:
        """The result of `inspect`."""
        return {
            "ok": not self.faults and not self.doubts,
            "stage": str(self.unique.folder),
            "repo": self.listing.repo,
            "sha": self.sha,
            **self.unique.fields(
                "name", "title", "version", "description", "domains", "capabilities", "permissions"
            ),
            "files": self.files[:_FILES_LISTED],
            **({"fileCount": len(self.files)} if len(self.files) > _FILES_LISTED else {}),
            "problems": self.faults + self.doubts,
            "verified": self.listing.verified and self.listing.sha != "" and not self.faults,
            "manifestSha256": self.manifest_sha256,
            "contentSha256": self.digest,
            "native": "native" in self.unique.manifest,
        }


def stage(listing: Listing, staging: Path) -> Staged:
    """Fetch what `listing` points to into a new folder under `staging`, and check it against the listing."""
    path = PurePosixPath(listing.path.strip("/"))
    if ".." in path.parts or not listing.path.isprintable():
        raise Refusal(f"the path {listing.path!r} leaves the repository")
    with git.fetched(listing.repo, listing.ref, listing.sha.lower()) as commit:
        files, faults = commit.files("/".join(path.parts))
    folder = Path(tempfile.mkdtemp(dir=make_folder(staging)))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    unique = manifest.load(folder, "staged")
    manifest_hash = hashlib.sha256(files.get(manifest.FILE, b"")).hexdigest()
    faults += unique.problems
    if listing.manifest_sha256 and listing.manifest_sha256.lower() != manifest_hash:
        faults.append(f"{manifest.FILE} differs from the one that the store lists (manifestSha256)")
    if listing.name and not unique.problems and unique.name != listing.name:
        faults.append(f"it is listed as {listing.name}, but calls itself {unique.name}")
    doubts = [f"{name} is a program" for name in files if name.lower().endswith(_PROGRAMS)]
    content_hash = digest(folder, hidden=True)
    return Staged(listing, unique, commit.sha, content_hash, manifest_hash, sorted(files), faults, doubts)
