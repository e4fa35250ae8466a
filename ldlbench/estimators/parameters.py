"""Parameter types that carry their range, so that one declaration serves mypy and the user."""

from dataclasses import dataclass
from math import inf
from numbers import Integral, Real
from typing import Annotated, Any


@dataclass(frozen=True)
class Range:
    """The finite numbers that a parameter may take."""

    low: float
    high: float = inf
    whole: bool = False
    above_low: bool = False
    or_none: bool = False

    def __contains__(self, value: Any) -> bool:
        if value is None:
            return self.or_none
        if isinstance(value, bool) or not isinstance(value, Integral if self.whole else Real):
            return False
        number = float(value)
        high_enough = number > self.low if self.above_low else number >= self.low
        return high_enough and number <= self.high and number < inf

    def __str__(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        low = f"above {self.low:g}" if self.above_low else f"of at least {self.low:g}"
        return f"{kind} {low}" + (f" and at most {self.high:.10g}" if self.high < inf else "")


class OneOf(tuple[Any, ...]):
    def __str__(self) -> str:
        return f"one of {', '.join(map(str, self))}"


Positive = Annotated[float, Range(0, above_low=True)]
NonNegative = Annotated[float, Range(0)]
Share = Annotated[float, Range(0, 1)]
PositiveShare = Annotated[float, Range(0, 1, above_low=True)]
ShareOrNone = Annotated[float | None, Range(0, 1, above_low=True, or_none=True)]
Count = Annotated[int, Range(1, whole=True)]
CountOrZero = Annotated[int, Range(0, whole=True)]
Seed = Annotated[int | None, Range(0, 2**32 - 1, whole=True, or_none=True)]
Flag = Annotated[bool, OneOf([False, True])]
Kernel = Annotated[str, OneOf(["rbf", "exponential"])]
KernelOrLinear = Annotated[str, OneOf(["rbf", "exponential", "linear"])]
