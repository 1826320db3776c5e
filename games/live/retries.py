"""When a refused client should connect again.

A socket is refused only after its handshake, which is dear. A crowd that all came back within seconds would leave the
server no time for those who are playing, so the more have been refused, the longer the next is told to wait.
"""

import math
import time

from common.errors import Overloaded

RETRIES_A_SECOND = 50
LONGEST_PAUSE = 30


class Retries:
    _booked_until = 0.0

    def put_off(self, refusal: Overloaded) -> Overloaded:
        now = time.monotonic()
        pause = min(max(self._booked_until - now, 0) + 1 / RETRIES_A_SECOND, LONGEST_PAUSE)
        self._booked_until = now + pause
        return Overloaded(max(refusal.retry_after, math.ceil(pause)))
