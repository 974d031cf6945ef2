"""The two Transformers' recipes, and their stored models."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch

from unrolled.data import load_tatoeba, load_wikitext
from unrolled.data.pairs import pair_batch
from unrolled.data.vocabulary import END, PAD, START, UNKNOWN
from unrolled.models.gpt import GPT
from unrolled.trained import load_trained
from unrolled.trained.kinds.gpt import surprise
from unrolled.training.run import recipe_of


@pytest.mark.parametrize("context", [1, 4, 5])
@pytest.mark.parametrize("length", [1, 2, 4, 5, 6, 43])
def test_each_token_is_scored_once_from_at_least_half_a_context(context, length):
    torch.manual_seed(0)
    network = GPT(12, context=context, D=4, heads=2, blocks=1).double()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter.requires_grad_(False))
    tokens = np.random.default_rng(0).integers(12, size=length).tolist()
    text = torch.tensor([ord("\n"), *tokens])
    bits = surprise(network, tokens)
    assert bits.shape == (length,)
    for t, token in enumerate(tokens):
        seen = range(min(context // 2, t) + 1, min(context, t + 1) + 1)
        logits = [network(text[None, t + 1 - n : t + 1])[0, -1] for n in seen]
        allowed = [-z.log_softmax(dim=0)[token].item() / np.log(2) for z in logits]
        assert np.isclose(bits[t], allowed).any()


def test_the_stored_gpt_scores_any_bytes():
    model = load_trained("small_gpt")
    text = load_wikitext().valid[:3000]
    assert model.bits_per_byte(text) == model.bits_per_byte(bytes(text)) < 2.2
    assert model.bits_per_byte(bytes(range(256))) > 5
    with pytest.raises(TypeError, match=r"text\.encode"):
        model.bits_per_byte("words")
    with pytest.raises(ValueError, match="empty"):
        model.bits_per_byte(b"")


def test_the_stored_translator_translates_alone_as_in_a_batch():
    model = load_trained("transformer_translator")
    assert model.translate("我喜欢猫") == "i like cats ."
    assert model.translate("") == ""
    sentences = load_tatoeba().valid.chinese[:6]
    alone = [model.translate_tokens([sentence])[0] for sentence in sentences]
    assert model.translate_tokens(sentences) == alone


@pytest.fixture
def train_on_pairs(train):
    rows = (f"u{a} v{b}\ty{b} x{a}\n" for a in "abcdefgh" for b in "abcdefgh")
    Path("pairs.tsv").write_text("".join(rows))
    sizes = "--width", 16, "--hidden", 16, "--encoder-blocks", 1, "--decoder-blocks", 1
    return partial(train, "transformer_translator", "--data", "pairs.tsv", *sizes)


def test_a_transformer_learns_a_reader_s_pairs(train_on_pairs):
    model = train_on_pairs("--dropout", 0, "--epochs", 8, "--rate", 0.01)
    assert model.translate("uc vf") == "yf xc"


def test_a_resumed_transformer_ends_where_an_unbroken_one_does(
    train_on_pairs, stopped_after
):
    with stopped_after(25):
        train_on_pairs("--epochs", 1)
    assert Path("out.safetensors.checkpoint").exists()
    resumed = train_on_pairs("--epochs", 1)
    whole = train_on_pairs("--epochs", 1, out="whole")
    np.testing.assert_equal(resumed.params, whole.params)


def test_token_dropout_hides_a_tenth_of_what_is_read_and_no_target():
    job_class, recipe = recipe_of("transformer_translator")
    torch.manual_seed(0)
    job = job_class(recipe, torch.device("cpu"), None)
    pairs = job.train[:2000]
    whole, seen = pair_batch(pairs), job.batch(pairs)
    np.testing.assert_array_equal(seen.targets, whole.targets)
    for before, after in [(whole.source, seen.source), (whole.inputs, seen.inputs)]:
        words = ~np.isin(before, [PAD, START, END, UNKNOWN])
        changed = before != after
        assert not changed[~words].any()
        assert (after[changed] == UNKNOWN).all()
        assert changed[words].mean() == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("name", ["transformer_translator", "small_gpt"])
def test_heads_that_cannot_share_the_width_are_refused(name, train):
    with pytest.raises(SystemExit, match="multiple of --heads"):
        train(name, "--heads", 5)
