"""What a server is asked for, and logitkit's answer through its C library."""

import ctypes
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Request:
    """One step's settings. The defaults change nothing."""

    temperature: float = 1.0
    top_k: int = 0
    top_p: float = 1.0
    min_p: float = 0.0
    repetition_penalty: float = 1.0
    presence_penalty: float = 0.0
    frequency_penalty: float = 0.0
    penalty_window: int = 1 << 20
    bias: dict[int, float] = field(default_factory=dict, repr=False)
    history: list[int] = field(default_factory=list, repr=False)
    allowed: NDArray[np.bool_] | None = field(default=None, repr=False)


SETTINGS: list[tuple[str, Any]] = [
    ("temperature", ctypes.c_float),
    ("top_k", ctypes.c_size_t),
    ("top_p", ctypes.c_float),
    ("min_p", ctypes.c_float),
    ("keep_ties", ctypes.c_uint32),
    ("temperature_last", ctypes.c_uint32),
    ("min_p_first", ctypes.c_uint32),
    ("repetition_penalty", ctypes.c_float),
    ("presence_penalty", ctypes.c_float),
    ("frequency_penalty", ctypes.c_float),
    ("penalty_window", ctypes.c_size_t),
]


class Step(ctypes.Structure):
    """`logitkit_step`."""

    _fields_ = SETTINGS + [
        member
        for name in ["bias", "history", "prompt", "allowed"]
        for member in [(name, ctypes.c_void_p), (f"{name}_len", ctypes.c_size_t)]
    ]


def bias_pairs(request: Request) -> NDArray[np.void]:
    """The bias as both C libraries take it."""
    return np.array(list(request.bias.items()), dtype="u4,f4")


def logitkit(
    library: ctypes.CDLL, logits: Floats, kind: str, request: Request, flags: list[str]
) -> Floats:
    """The surviving distribution. `kind` is the type to pass the logits in, which holds them."""
    step = Step()
    for name, _ in SETTINGS:
        setattr(step, name, getattr(request, name, name in flags))
    bias, history = bias_pairs(request), np.array(request.history, np.uint32)
    step.bias, step.bias_len = bias.ctypes.data, len(bias)
    step.history, step.history_len = history.ctypes.data, len(history)
    if request.allowed is not None:
        padded = np.pad(request.allowed, (0, -len(logits) % 32))
        mask = np.packbits(padded, bitorder="little")
        step.allowed, step.allowed_len = mask.ctypes.data, len(mask) // 4

    given = (logits.view(np.uint32) >> 16).astype(np.uint16) if kind == "bf16" else logits
    size, out = ctypes.c_size_t, np.empty_like(logits)
    scratch, survivors = np.empty(3 * len(logits), np.float32), (ctypes.c_uint64 * 16)()
    find = getattr(library, f"logitkit_survivors_find_{kind}")
    buffers = [given.ctypes, size(len(given)), scratch.ctypes, size(len(scratch))]
    assert find(ctypes.byref(step), *buffers, survivors) == 0
    assert library.logitkit_survivors_probabilities(survivors, out.ctypes, size(len(out))) == 0
    return out
