"""DistilGPT-2, which Hugging Face distilled from OpenAI's GPT-2, with its tokeniser."""

import json
import re
from typing import Any, NamedTuple

from unrolled.data.cache import Arrays
from unrolled.data.hub_model import load_hub_model
from unrolled.data.published import published

REPOSITORY = "distilbert/distilgpt2"
WEIGHTS = published(
    "DistilGPT-2",
    REPOSITORY,
    "model.safetensors",
    "e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b",
)
CONFIG = published(
    "DistilGPT-2's configuration",
    REPOSITORY,
    "config.json",
    "4ec5947c1d59fee6212cdf3b0ec1a53eac02092554c5ff0a733488cbd2c64f3a",
)
TOKENISER = published(
    "GPT-2's tokeniser",
    REPOSITORY,
    "tokenizer.json",
    "8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6",
)
OUTSIDE_BLOCKS = {"wte": "embedding.", "wpe": "positions.", "ln_f": "norm."}
INSIDE_BLOCKS = {
    "ln_1": "norm1.",
    "attn.c_attn": "self_attn.in_proj_",
    "attn.c_proj": "self_attn.out_proj.",
    "ln_2": "norm2.",
    "mlp.c_fc": "linear1.",
    "mlp.c_proj": "linear2.",
}
# GPT-2 numbers the bytes that print as a character in Latin-1 first, and then the rest.
PRINTING = [*range(33, 127), *range(161, 173), *range(174, 256)]
FIRST_BYTES = PRINTING + [byte for byte in range(256) if byte not in PRINTING]


class GPT2Merges(NamedTuple):
    """What `unrolled.scratch.bpe.Tokeniser` needs, and the file that it was read from."""

    merges: list[tuple[int, int]]
    first_bytes: list[int]
    as_published: str


class DistilGPT2(NamedTuple):
    """The published weights under two sets of names, which share their memory."""

    params: Arrays  # the `state_dict` of `unrolled.models.gpt.GPT`
    as_published: Arrays
    config: dict[str, Any]
    tokeniser: GPT2Merges


def load_distilgpt2() -> DistilGPT2:
    """The model's 353 MB of weights, or a `DataError` that says why they are missing."""
    model = load_hub_model(WEIGHTS, CONFIG, TOKENISER)
    weights = {
        key: array
        for key, array in model.as_published.items()
        if not key.endswith(".attn.bias")  # the causal mask, which is no parameter
    }
    tokeniser = _merges(model.tokeniser_json)
    return DistilGPT2(our_params(weights), weights, model.config, tokeniser)


def _merges(text: str) -> GPT2Merges:
    """GPT-2's 50,000 merges. Its last token, 50256, ends a text and has no bytes."""
    model = json.loads(text)["model"]
    numbers = model["vocab"]
    pairs = (line.split(" ") for line in model["merges"])
    merges = [(numbers[left], numbers[right]) for left, right in pairs]
    return GPT2Merges(merges, FIRST_BYTES, text)


def our_params(weights: Arrays) -> Arrays:
    """GPT-2's weights under our names. Its layers compute x W, and ours x Wᵀ."""
    params = {}
    for key, array in weights.items():
        layer, _, kind = key.removeprefix("transformer.").rpartition(".")
        if inside := re.fullmatch(r"h\.(\d+)\.(.+)", layer):
            params[f"blocks.{inside[1]}.{INSIDE_BLOCKS[inside[2]]}{kind}"] = array.T
        else:
            params[OUTSIDE_BLOCKS[layer] + kind] = array
    return params
