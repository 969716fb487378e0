"""The time layer for LLM applications.

Each operation is a function here, and a method of `Nowline`, which takes settings and a clock.
"""

from . import results as results
from ._clocks import Clock as Clock
from ._clocks import FixedClock as FixedClock
from ._clocks import ManualClock as ManualClock
from ._clocks import SystemClock as SystemClock
from ._clocks import use_clock as use_clock
from ._errors import Error as Error
from ._errors import InvalidInput as InvalidInput
from ._errors import NotFound as NotFound
from ._errors import RefusedValue as RefusedValue
from ._errors import StoreFailed as StoreFailed
from ._functions import *  # noqa: F403
from ._nowline import Nowline as Nowline
