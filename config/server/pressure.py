"""Make the application wait for a client that reads slowly."""

import asyncio


class BackPressure:
    """A Twisted producer. `GracefulServer.handle_reply` waits for `drained`, which is set while the buffer is full."""

    drained: asyncio.Future[None] | None = None

    def pauseProducing(self) -> None:
        self.drained = self.drained or asyncio.get_running_loop().create_future()

    def resumeProducing(self) -> None:
        drained, self.drained = self.drained, None
        if drained and not drained.done():
            drained.set_result(None)

    stopProducing = resumeProducing
