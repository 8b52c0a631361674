"""An event loop whose time is simulated: when nothing is ready, it skips to the next timer."""

import asyncio
import selectors


class _Time(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "deadlock: every task waits for another"
        self.now += timeout
        return []


class SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._time = _Time()
        super().__init__(self._time)

    def time(self):
        return self._time.now
