"""State that knows who read it, so that a change recomputes only what depends on it.

A derived value is cached for as long as a topic or a reaction depends on it, and no longer.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any, Generic, Protocol, TypeVar, cast

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
F = TypeVar("F", bound=Callable[..., Any])

CLEAN, SUSPECT, STALE = range(3)

_reader: "Derived[Any] | None" = None


@contextmanager
def untracked() -> Iterator[None]:
    """Reads inside this block make no dependency."""
    global _reader
    outer, _reader = _reader, None
    try:
        yield
    finally:
        _reader = outer


class Signal:
    """Stands for some mutable state: call `read` when looking at it and `changed` after changing it."""

    __slots__ = ("abandoned", "readers")

    def __init__(self, abandoned: Callable[[], object] | None = None) -> None:
        self.readers: dict[Derived[Any], None] = {}
        self.abandoned = abandoned

    def read(self) -> None:
        if _reader is not None:
            _reader.sources[self] = None
            self.readers[_reader] = None

    def changed(self) -> None:
        for reader in self.readers:
            reader.mark(STALE)

    def refresh(self) -> None:
        """Come up to date. Plain state always is."""

    def release(self, reader: "Derived[Any]") -> None:
        self.readers.pop(reader, None)
        if not self.readers and self.abandoned:
            self.abandoned()


class Value(Signal, Generic[T]):
    """One replaceable value."""

    __slots__ = ("_value",)

    def __init__(self, value: T) -> None:
        super().__init__()
        self._value = value

    def get(self) -> T:
        self.read()
        return self._value

    def set(self, value: T) -> None:
        if value != self._value:
            self._value = value
            self.changed()


class Table(Generic[K, T]):
    """A dictionary whose readers depend on only the keys that they looked up."""

    def __init__(self) -> None:
        self._rows: dict[K, T] = {}
        self._watched: dict[K, Signal] = {}
        self._keys = Signal()
        self._any = Signal()

    def get(self, key: K) -> T | None:
        if _reader is not None:
            if key not in self._watched:
                self._watched[key] = Signal(partial(self._watched.pop, key, None))
            self._watched[key].read()
        return self._rows.get(key)

    def keys(self) -> list[K]:
        self._keys.read()
        return list(self._rows)

    def values(self) -> list[T]:
        self._any.read()
        return list(self._rows.values())

    def items(self) -> list[tuple[K, T]]:
        self._any.read()
        return list(self._rows.items())

    def evict(self, key: K) -> None:
        """Forget a cached row without disturbing those who have read it."""
        self._rows.pop(key, None)

    def set(self, key: K, value: T | None) -> None:
        """Store a row or, with None, remove it."""
        before = self._rows.get(key)
        if value == before:
            return
        if value is None:
            del self._rows[key]
        else:
            self._rows[key] = value
        if value is None or before is None:
            self._keys.changed()
        self._any.changed()
        if signal := self._watched.get(key):
            signal.changed()


class Derived(Signal, Generic[T]):
    """A cached result. Its readers are disturbed only if it comes out different."""

    __slots__ = ("_compute", "_error", "_state", "_value", "sources", "woken")

    def __init__(self, compute: Callable[[], T], woken: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.sources: dict[Signal, None] = {}
        self.woken = woken
        self._compute = compute
        self._state = STALE
        self._value: T | None = None
        self._error: Exception | None = None

    def mark(self, state: int) -> None:
        was, self._state = self._state, max(self._state, state)
        if was == CLEAN:
            for reader in self.readers:
                reader.mark(SUSPECT)
            if self.woken:
                self.woken()

    def refresh(self) -> None:
        if self._state == SUSPECT:
            for source in list(self.sources):
                source.refresh()
                if self._state == STALE:
                    break
            else:
                self._state = CLEAN
        if self._state == STALE:
            self._recompute()

    def _recompute(self) -> None:
        global _reader
        outer, _reader = _reader, self
        before, self.sources = self.sources, {}
        self._state = CLEAN  # a reaction that changes what it has read runs again
        value, error = None, None
        try:
            value = self._compute()
        except Exception as raised:
            error = raised
        finally:
            _reader = outer
        for source in before.keys() - self.sources.keys():
            source.release(self)
        if error or self._error or value != self._value:
            self._value, self._error = value, error
            for reader in self.readers:
                if self in reader.sources:  # else it is being recomputed, and has yet to look
                    reader.mark(STALE)

    def get(self) -> T:
        self.refresh()
        self.read()
        if self._error:
            raise self._error.with_traceback(self._error.__traceback__)
        return cast("T", self._value)

    def close(self) -> None:
        """Stop depending on anything."""
        sources, self.sources = self.sources, {}
        self._state = CLEAN
        for source in sources:
            source.release(self)


def memo(function: F) -> F:
    """Cache a pure function of reactive state, by its positional arguments."""
    cache: dict[tuple[Any, ...], Derived[Any]] = {}

    @wraps(function)
    def cached(*arguments: Any) -> Any:
        derived = cache.get(arguments)
        if derived is None:
            if _reader is None:
                return function(*arguments)
            derived = cache[arguments] = Derived(partial(function, *arguments))
            derived.abandoned = lambda: cache.pop(arguments).close()
        return derived.get()

    return cast("F", cached)


class Closable(Protocol):
    def close(self) -> None: ...


G = TypeVar("G", bound=Callable[..., Closable])


def resource(function: G) -> G:
    """Make an object when a topic or reaction first asks for it, and close it when the last one stops.

    Elsewhere it can be had only while it exists: use `Core.holding` to keep it for a task.
    """
    cache: dict[tuple[Any, ...], tuple[Signal, Closable]] = {}

    @wraps(function)
    def shared(*arguments: Any) -> Closable:
        if arguments not in cache:
            if _reader is None:
                raise LookupError(f"nothing holds {function.__name__}{arguments[1:]}")
            with untracked():
                cache[arguments] = Signal(lambda: cache.pop(arguments)[1].close()), function(*arguments)
        signal, made = cache[arguments]
        signal.read()
        return made

    return cast("G", shared)
