"""Just enough of a scheduler to write "ask, wait, go on" as a coroutine, with no event loop and no I/O."""

from collections import deque
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class Promise(Generic[T]):
    """A result that comes later. Await it in a task."""

    def __init__(self) -> None:
        self.done = False
        self.error: Exception | None = None
        self._value: T | None = None
        self._callbacks: list[Callable[[], object]] = []

    def resolve(self, value: T) -> None:
        self._settle(value, None)

    def reject(self, error: Exception) -> None:
        self._settle(None, error)

    def _settle(self, value: T | None, error: Exception | None) -> None:
        if not self.done:
            self.done, self._value, self.error = True, value, error
            for callback in self._callbacks:
                callback()
            self._callbacks.clear()

    def then(self, callback: Callable[[], object]) -> None:
        """Call `callback` once there is a result or an error."""
        if self.done:
            callback()
        else:
            self._callbacks.append(callback)

    def __await__(self) -> Generator["Promise[T]", None, T]:
        if not self.done:
            yield self
        if self.error:
            raise self.error
        return cast("T", self._value)


class Tasks:
    """Runs coroutines that await only promises."""

    def __init__(self) -> None:
        self.ready: deque[tuple[Coroutine[Any, Any, Any], Promise[Any]]] = deque()

    def start(self, coroutine: Coroutine[Any, Any, T]) -> Promise[T]:
        outcome: Promise[T] = Promise()
        self.ready.append((coroutine, outcome))
        return outcome

    def step(self) -> None:
        """Run the next ready task until it waits or ends."""
        coroutine, outcome = self.ready.popleft()
        try:
            awaited: Promise[Any] = coroutine.send(None)
        except StopIteration as end:
            outcome.resolve(end.value)
        except Exception as error:
            outcome.reject(error)
        else:
            awaited.then(lambda: self.ready.append((coroutine, outcome)))
