"""The same request, put to transformers' logits processors and to llama.cpp's sampler chain."""

import ctypes
from ctypes import c_bool, c_float, c_int64, c_size_t, c_void_p

import numpy as np
import torch
import transformers.generation.logits_process as process
from request import Floats, Request, bias_pairs


def transformers(logits: Floats, request: Request, min_p_first: bool = False) -> Floats:
    """The processors in the order of `generate`, or in vLLM's."""
    steps: list[process.LogitsProcessor] = []
    if request.bias:
        bias = {(token,): value for token, value in request.bias.items()}
        steps.append(process.SequenceBiasLogitsProcessor(bias))
    if request.repetition_penalty != 1:
        steps.append(process.RepetitionPenaltyLogitsProcessor(request.repetition_penalty))
    if request.allowed is not None:
        allowed = np.flatnonzero(request.allowed).tolist()
        steps.append(process.PrefixConstrainedLogitsProcessor(lambda _row, _ids: allowed, 1))
    steps.append(process.TemperatureLogitsWarper(request.temperature))
    if min_p_first:
        steps.append(process.MinPLogitsWarper(request.min_p))
    if request.top_k:
        steps.append(process.TopKLogitsWarper(request.top_k))
    if request.top_p < 1:
        steps.append(process.TopPLogitsWarper(request.top_p))
    if not min_p_first:
        steps.append(process.MinPLogitsWarper(request.min_p))
    history = torch.LongTensor([request.history or [0]])
    scores = process.LogitsProcessorList(steps)(history, torch.FloatTensor(logits[None]))
    return np.asarray(scores[0].double().softmax(0), np.float32)


class Candidates(ctypes.Structure):
    """`llama_token_data_array`."""

    _fields_ = (("data", c_void_p), ("size", c_size_t), ("selected", c_int64), ("sorted", c_bool))


def llama_cpp(library: ctypes.CDLL, logits: Floats, request: Request) -> Floats:
    """The chain in llama.cpp's default order."""

    def sampler(name: str, *arguments: object) -> c_void_p:
        function = getattr(library, f"llama_sampler_{name}")
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    bias = bias_pairs(request)
    penalties = (request.repetition_penalty, request.frequency_penalty, request.presence_penalty)
    window = min(request.penalty_window, len(request.history))
    chain = sampler("chain_init", c_bool(True))
    for link in [
        sampler("init_logit_bias", len(logits), len(bias), bias.ctypes),
        sampler("init_penalties", window, *map(c_float, penalties)),
        sampler("init_top_k", request.top_k),
        sampler("init_top_p", c_float(request.top_p), c_size_t(0)),
        sampler("init_min_p", c_float(request.min_p), c_size_t(0)),
        sampler("init_temp", c_float(request.temperature)),
        sampler("init_dist", 1),
    ]:
        library.llama_sampler_chain_add(chain, link)
    for token in request.history:
        library.llama_sampler_accept(chain, token)

    data = np.zeros(len(logits), [("token", "i4"), ("logit", "f4"), ("p", "f4")])
    data["token"] = np.arange(len(logits))
    data["logit"] = (
        logits if request.allowed is None else np.where(request.allowed, logits, -np.inf)
    )
    candidates = Candidates(data.ctypes.data, len(data), -1, False)
    library.llama_sampler_apply(chain, ctypes.byref(candidates))
    raw = ctypes.string_at(candidates.data, candidates.size * data.itemsize)
    library.llama_sampler_free(chain)
    kept, out = np.frombuffer(raw, data.dtype), np.zeros_like(logits)
    out[kept["token"]] = kept["p"]
    return out
