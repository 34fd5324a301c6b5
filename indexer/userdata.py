"""The lock on a folder of the user's own data, inside the index folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from semplex.core.durable import sync_folder
from semplex.core.errors import SemplexError

LOCK_SECONDS = 10


@contextmanager
def locked(what: str, folder: Path, *subfolders: Path) -> Iterator[None]:
    """Makes the folders. `what` names their contents in a message."""
    from filelock import FileLock, Timeout  # a search need not pay for the import

    try:
        for one in (folder, *subfolders):
            if not one.is_dir():
                one.mkdir(exist_ok=True)
                sync_folder(one.parent)
        with FileLock(folder / ".lock", timeout=LOCK_SECONDS):
            yield
    except Timeout as error:
        raise SemplexError(f"Another process holds the {what} in {folder}. Try again.") from error
    except OSError as error:
        raise SemplexError(
            f"Could not use the {what} in {folder}: {error.strerror}. "
            "Check the folder's permissions and the free space."
        ) from error
