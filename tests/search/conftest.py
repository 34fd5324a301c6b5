import pytest


@pytest.fixture(autouse=True)
def with_tombstones(tombstones):
    """Searching has the harder job while deleted documents are still in the segments."""
