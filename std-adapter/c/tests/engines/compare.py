"""Holds logitkit's surviving distributions to those of other engines.

Usage: compare.py LIBLOGITKIT LIBLLAMA [FILE]. The file has rows of 50,257 real f32 logits.
"""

import ctypes
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import oracles
import torch
from request import Floats, Request, logitkit

Engine = Callable[[Request, list[str]], Floats]

VOCABULARY = 50_257
FILTERS = [
    Request(temperature=0.7),
    Request(top_k=40),
    Request(top_k=500, temperature=1.3),
    Request(top_p=0.9, temperature=0.8),
    Request(min_p=0.05, temperature=1.5),
    Request(temperature=0.8, top_k=40, top_p=0.95, min_p=0.05),
    Request(temperature=1.4, top_k=200, top_p=0.8, min_p=0.02),
]


def requests(logits: Floats) -> Iterator[Request]:
    """Each setting as it is, and with edits to the tokens that matter."""
    rng = np.random.default_rng(1)
    likely = np.argsort(-logits)[:60]
    for request in FILTERS:
        yield request
        yield replace(
            request,
            repetition_penalty=1.02,
            bias={int(token): rng.normal() for token in rng.choice(likely, 8)},
            history=rng.choice(likely, 50).tolist(),
            allowed=rng.random(len(logits)) < 0.7,
        )


def agreement(ours: Floats, theirs: Floats, ties_may_differ: bool) -> str:
    """Says how two distributions agree, and fails if they do not."""
    assert (ours > 0).sum() == (theirs > 0).sum(), ((ours > 0).sum(), (theirs > 0).sum())
    if np.allclose(ours, theirs, rtol=1e-4, atol=0):
        return "equal"
    assert ties_may_differ, "the distributions differ"
    assert np.allclose(np.sort(ours), np.sort(theirs), rtol=1e-4, atol=0), "the shares differ"
    swapped = np.maximum(ours, theirs)[~np.isclose(ours, theirs, rtol=1e-4, atol=0)]
    assert np.allclose(swapped, ours[ours > 0].min(), rtol=1e-4, atol=0), "not just at the cut"
    return "equal but for which tied tokens stay"


def within_float_sums(ours: Engine, request: Request, count: int) -> bool:
    """Whether adding up in f32, as llama.cpp does, can move top-p's cut to `count` tokens."""
    shares = ours(replace(request, temperature=1, top_p=1, min_p=0), [])
    weights = shares / shares.max()
    drift = abs(np.cumsum(weights)[-1] / weights.sum(dtype=np.float64) - 1)
    slack = drift + count * np.finfo(np.float32).eps / 4
    sums = np.cumsum(np.sort(shares)[::-1], dtype=np.float64)
    return bool(sums[count - 2] - slack < request.top_p <= sums[count - 1] + slack)


def beside_llama_cpp(ours: Engine, llama: ctypes.CDLL, logits: Floats, request: Request) -> str:
    """Adds the penalties that transformers lacks."""
    request = replace(request, presence_penalty=0.4, frequency_penalty=0.1, penalty_window=32)
    found, theirs = ours(request, ["temperature_last"]), oracles.llama_cpp(llama, logits, request)
    count = int((theirs > 0).sum())
    if count == (found > 0).sum() or request.top_k or request.top_p == 1:
        return agreement(found, theirs, ties_may_differ=True)
    assert within_float_sums(ours, request, count), "top-p's cut differs"
    agreement(ours(replace(request, top_p=1, top_k=count), []), theirs, ties_may_differ=True)
    return "equal but for the rounding of its sum over the whole vocabulary"


def compare(library: ctypes.CDLL, llama: ctypes.CDLL, logits: Floats, kind: str) -> Iterator[str]:
    """Puts each request to each engine."""
    ours = partial(logitkit, library, logits, kind)
    for request in requests(logits):
        try:
            for engine, flags in [
                ("transformers", ["keep_ties"]),
                ("vLLM's order", ["keep_ties", "min_p_first"]),
            ]:
                theirs = oracles.transformers(logits, request, "min_p_first" in flags)
                # Which of a tie at top-p's cut stay is up to PyTorch's sort.
                result = agreement(ours(request, flags), theirs, ties_may_differ=request.top_p < 1)
                yield f"{engine}, {kind}: {result}"
            yield f"llama.cpp, {kind}: {beside_llama_cpp(ours, llama, logits, request)}"
        except AssertionError as error:
            error.add_note(f"{request} on {kind} logits")
            raise


def main() -> None:
    """Compares on generated logits, and on the real ones if they are given."""
    ours, llama = map(ctypes.CDLL, sys.argv[1:3])
    rows = [np.random.default_rng(0).normal(0, 3, VOCABULARY).astype(np.float32)]
    for path in sys.argv[3:]:
        rows.extend(np.fromfile(path, "<f4").reshape(-1, VOCABULARY))
    results: Counter[str] = Counter()
    for row in rows:
        for kind, dtype in [("f32", torch.float32), ("bf16", torch.bfloat16)]:
            rounded = torch.from_numpy(row).to(dtype).float().numpy()
            results.update(compare(ours, llama, rounded, kind))
    for result, count in sorted(results.items()):
        print(f"{count:4} {result}")


if __name__ == "__main__":
    main()
