import pytest


@pytest.fixture(scope="module", autouse=True)
def with_tombstones(leave_tombstones):
    """Searching has the harder job while deleted documents are still in the segments."""
    with pytest.MonkeyPatch.context() as patch:
        leave_tombstones(patch)
        yield
