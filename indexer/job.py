"""One running update, as its stages see it."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from semplex.indexer.executors.executor import Executor
from semplex.indexer.progress import Progress
from semplex.indexer.segments.revision import Difference
from semplex.indexer.snapshot import Snapshot
from semplex.indexer.storage.manifest import FORMAT_VERSION, Manifest
from semplex.indexer.storage.store import Writer


class Supervisor:
    """Follows an update on behalf of a program. This one lets it run to its end."""

    is_hurried = False  # deleted text may stay in a large segment's files until a later update
    is_unasked = False  # a watcher began it, so new counts of what is left out can wait for another commit
    patience = 5.0  # seconds to wait for another writer, which is asked to give way

    def enter(self, stage: str) -> None:
        """The update has accepted its arguments, and begins work on a stage."""

    def wants_pause(self) -> bool:
        """Whether a stage that can wait should leave the rest of its work to the next update."""
        return False

    def note(self, snapshot: Snapshot) -> None:
        """All is committed but the slow stages."""


UNSUPERVISED = Supervisor()


@dataclass
class Job:
    writer: Writer
    executor: Executor
    snapshot: Snapshot  # the latest commit, or what a rebuild starts from
    draft: Manifest  # the sources, settings and documents that are to be committed first
    progress: Progress
    supervisor: Supervisor = UNSUPERVISED
    notes: list[str] = field(default_factory=list)  # for the user: why something was left out
    recognised: set[str] = field(default_factory=set)  # ids of the files that OCR has finished
    recognises_afresh: bool = False  # the languages of the text, whatever was found before
    vocabularies: list[str] = field(default_factory=list)  # added ones that wait for the language
    difference: Difference = field(init=False)  # between the snapshot and the draft, once that is whole

    @property
    def manifest(self) -> Manifest:
        return self.snapshot.manifest

    def commit(self, manifest: Manifest, opened: Snapshot | None = None) -> None:
        """It is searchable from here on. `opened` has its segments mapped already."""
        if manifest != self.manifest:
            manifest = replace(manifest, format=FORMAT_VERSION, generation=self.manifest.generation + 1)
            self.writer.commit(manifest)
            self.snapshot = Snapshot(self.writer.folder, manifest, opened or self.snapshot)
