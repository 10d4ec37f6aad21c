"""Frozen dataclasses to JSON values and back. Reading checks every type, and runs no code."""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

Converters = Mapping[type, Callable[[Any], Any]]
"""For the types that are stored in some other way."""


def to_plain(value: Any, special: Converters) -> Any:
    if type(value) in special:
        return special[type(value)](value)
    if is_dataclass(value):
        return {field.name: to_plain(getattr(value, field.name), special) for field in fields(value)}
    return [to_plain(item, special) for item in value] if isinstance(value, tuple) else value


def from_plain(kind: Any, value: Any, special: Converters) -> Any:
    """Raises TypeError or ValueError if `value` is not what `kind` describes."""
    arguments = get_args(kind)
    if kind in special:
        return special[kind](value)
    if get_origin(kind) is UnionType:
        (required,) = set(arguments) - {NoneType}
        return None if value is None else from_plain(required, value, special)
    if get_origin(kind) is tuple and isinstance(value, list):
        kinds = [arguments[0]] * len(value) if arguments[-1] is ... else arguments
        return tuple(from_plain(k, item, special) for k, item in zip(kinds, value, strict=True))
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        return kind(**{name: from_plain(hints.get(name), item, special) for name, item in value.items()})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(value)
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return float(value)
    if kind in (int, str, bool) and type(value) is kind:
        return value
    raise TypeError(f"expected {kind}")
