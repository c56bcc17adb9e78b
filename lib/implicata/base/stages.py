"""Lazy stages that know which parameters they depend on."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self, cast, overload

from implicata.base.cache import digest
from implicata.base.files import file_digest
from implicata.base.parameters import Parameters
from implicata.base.progress import working

SETTLED = "value of "  # begins the name of an input that is no parameter
RESULTS_KEPT = 3  # per stage: enough to move a control and back, few enough to bound memory


@dataclass(frozen=True, eq=False)
class _Result:
    value: Any
    inputs: dict[str, Hashable]


class Memory:
    """What an analysis and those derived from it have computed, and how long it took."""

    def __init__(self, kept: int | None = RESULTS_KEPT) -> None:
        self.results: dict[str, deque[_Result]] = defaultdict(lambda: deque(maxlen=kept))
        self.seconds: dict[str, float] = defaultdict(float)
        self.running: list[tuple[str, set[str]]] = []

    def note(self, *names: str) -> None:
        """Record that the running stage depends on these inputs."""
        if self.running:
            self.running[-1][1].update(names)

    @contextmanager
    def unwatched(self) -> Iterator[None]:
        """What is read in this block is no input of the running stage."""
        self.running.extend([(name, set()) for name, _ in self.running[-1:]])
        try:
            yield
        finally:
            del self.running[-1:]


class _Watched:
    """Stands in for the parameters while a stage runs, to see which of them it reads."""

    def __init__(self, parameters: Parameters, memory: Memory) -> None:
        self._parameters, self._memory = parameters, memory

    def __getattr__(self, name: str) -> Any:
        if name in vars(self._parameters):
            self._memory.note(name)
            return getattr(self._parameters, name)
        member = getattr(type(self._parameters), name)
        return member.__get__(self) if hasattr(member, "__get__") else member

    def __reduce__(self) -> Any:
        raise TypeError("Send a worker the values that it needs, not the whole parameter set")


class Stages[P: Parameters]:
    """A parameter set and the stages computed from it, each at most once."""

    parameter_class: type[P]
    # A batch sets this, so that its notebooks share their stages although each builds its own analysis.
    shared_memory: ClassVar[Memory | None] = None

    def __init__(self, **parameters: Any) -> None:
        self._parameters = self.parameter_class.of(parameters)
        self._memory = Stages.shared_memory or Memory()
        self._results: dict[str, _Result] = {}
        self._inherited: dict[str, _Result] = {}  # from the analysis that this one replaces
        self._fingerprints: dict[str, Hashable] = {}

    @property
    def parameters(self) -> P:
        return cast(P, _Watched(self._parameters, self._memory)) if self._memory.running else self._parameters

    @property
    def stage_seconds(self) -> dict[str, float]:
        """Time spent in each stage, without the stages that it called."""
        return {name: round(seconds, 3) for name, seconds in self._memory.seconds.items()}

    def replace(self, **changes: Any) -> Self:
        """The same analysis with other parameters. Stages that the change does not touch are kept."""
        other = type(self)(**self._arguments() | changes)
        other._memory = self._memory
        other._inherited = self._inherited | self._results
        return other

    def _arguments(self) -> dict[str, Any]:
        return asdict(self._parameters)

    def _fingerprint(self, name: str) -> Hashable:
        """What a stage's input is compared by: a file by its content, anything else by its value."""
        if name.startswith(SETTLED):
            return digest(getattr(self, name.removeprefix(SETTLED)))
        file = self._parameters.files().get(name)
        return file_digest(file) if file else getattr(self._parameters, name)

    def _input(self, name: str) -> Hashable:
        if name not in self._fingerprints:
            with self._memory.unwatched():
                self._fingerprints[name] = self._fingerprint(name)
        return self._fingerprints[name]

    def _fits(self, result: _Result) -> bool:
        # Parameters first, since a settled value may have to be computed.
        names = sorted(result.inputs, key=lambda name: name.startswith(SETTLED))
        return all(self._input(name) == result.inputs[name] for name in names)

    def _stage[T](self, name: str, compute: Callable[[Any], T]) -> T:
        if name not in self._results:
            known = self._memory.results[f"{type(self).__name__}.{name}"]
            offered = [*filter(None, [self._inherited.pop(name, None)]), *known]
            result = next(filter(self._fits, offered), None) or self._run(name, compute)
            if result in known:
                known.remove(result)
            known.append(result)
            self._results[name] = result
        self._memory.note(*self._results[name].inputs)
        return self._results[name].value

    def _run(self, name: str, compute: Callable[[Any], Any]) -> _Result:
        memory, began = self._memory, time.perf_counter()
        memory.running.append((name, set()))
        try:
            with working(f"Working on: {name.strip('_').replace('_', ' ')}"):
                value = compute(self)
        finally:
            _, read = memory.running.pop()
            elapsed = time.perf_counter() - began
            memory.seconds[name] += elapsed
            if memory.running:
                memory.seconds[memory.running[-1][0]] -= elapsed
        return _Result(value, {name: self._input(name) for name in read})


class stage[T]:
    """A cached property of `Stages`. It depends on the parameters and stages that it reads."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    @overload
    def __get__(self, stages: None, owner: type) -> Self: ...
    @overload
    def __get__(self, stages: Stages[Any], owner: type) -> T: ...
    def __get__(self, stages: Stages[Any] | None, owner: type) -> T | Self:
        return self if stages is None else self._value(stages)

    def _value(self, stages: Stages[Any]) -> T:
        return stages._stage(self.compute.__name__, self.compute)


class settled[T](stage[T]):
    """A property whose readers depend on its value alone: while that stays the same, they are kept."""

    def _value(self, stages: Stages[Any]) -> T:
        name = self.compute.__name__
        stages._memory.note(SETTLED + name)
        if name not in stages._results:
            with stages._memory.unwatched():
                stages._results[name] = _Result(self.compute(stages), {})
        value: T = stages._results[name].value
        return value
