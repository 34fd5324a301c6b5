"""Why a file gave no documents."""

from msgspec import Struct

from semplex.core.errors import SemplexError, UnreachableError

ENDLESS = -1


class Fault(Struct, frozen=True, array_like=True):
    reason: str
    retries: int = 0  # how many updates try again, even if the file has not changed; or ENDLESS

    @staticmethod
    def of(error: SemplexError) -> Fault:
        return Fault(str(error), ENDLESS if isinstance(error, UnreachableError) else 0)
