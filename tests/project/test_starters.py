"""Each starter, edited as a student edits it, on the least data that it accepts."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from unrolled.authoring.notebooks import code_cells, read_notebook
from unrolled.project import ProjectError
from unrolled.project.experiments import save_run
from unrolled.trained import load_trained

SHORT_RUN = {
    "if ON_SAMPLE:  # a short": "FIRST = replace(FIRST, epochs=1)\nif False:  #"
}


@pytest.fixture
def starter(root, monkeypatch):
    monkeypatch.setattr("unrolled.plots.show", lambda *_: None)

    def run(name, data, edits):
        cells = code_cells(read_notebook(root / f"projects/{name}.ipynb"))[1:]
        source = "\n".join(cell.source for cell in cells)
        for old, new in (
            {"DATA = None": f"DATA = {data!r}"} | SHORT_RUN | edits
        ).items():
            assert old in source
            source = source.replace(old, new, 1)
        names = {}
        exec(source, names)
        return names

    return run


@pytest.fixture
def text(starter, sentences):
    Path("诗.txt").write_bytes("\r\n".join(sentences(520)).encode("gbk"))
    small = {'"utf-8"': '"gbk"', "hidden=192": "hidden=16"}
    return lambda edits: starter("text", "诗.txt", small | edits)


def test_a_first_run_rehearses_and_no_model_is_replaced(text):
    names = text({})
    assert names["final"] is names["valid"]
    runs = names["experiments"].runs.values()
    best = names["best"]
    assert best.score == min(run.score for run in runs) < max(run.score for run in runs)
    first = names["saved"].read_bytes()
    drawn = best._replace(settings=replace(best.settings, batch=np.int64(3)))
    second = save_run(drawn, "诗.txt", "byte_model", names["config"])
    assert second.name == "诗-model-2.safetensors"
    assert names["saved"].read_bytes() == first
    assert load_trained(second).bits_per_byte(names["valid"]) == best.score
    with pytest.raises(ProjectError, match="lower rate"):
        names["experiments"].run(
            "wild", names["fit"], replace(best.settings, rate=1e30)
        )


@pytest.mark.parametrize(
    "edit",
    [{"batch_first=True": "2, batch_first=True"}, {"dropout(y)": "dropout(y.relu())"}],
    ids=["more weights", "the same weights"],
)
def test_a_changed_architecture_is_noticed_and_can_be_loaded(text, edit, capsys):
    with pytest.raises(ProjectError, match="OWN_ARCHITECTURE = True"):
        text(edit)
    text(edit | {"OWN_ARCHITECTURE = False": "OWN_ARCHITECTURE = True"})
    assert capsys.readouterr().out.count("gives the same answers") == 1


def test_pairs_from_excel_reach_a_translator(starter):
    rows = [
        f'"café {k % 15}, thé {k // 15}";tea {k // 15} coffee {k % 15}'
        for k in range(200)
    ]
    Path("Book1.csv").write_bytes("\r\n".join(["fr;en", *rows]).encode("cp1252"))
    edits = {
        '"utf-8"': '"cp1252"',
        "SKIP_ROWS = 0": "SKIP_ROWS = 1",
        "FINISHED = False": "FINISHED = True",
    }
    names = starter("pairs", "Book1.csv", edits)
    assert names["final"] is names["test"]
    model = load_trained("Book1-model-1.safetensors")
    assert "café" in model.source.tokens
    assert model.translate_tokens(names["final_sources"]) == names["outputs"]


def test_a_zip_of_photographs_reaches_a_classifier(starter, photo_zip):
    photo_zip(count=5)
    starter("pictures", "pets.zip", {"mirror: bool = False": "mirror: bool = True"})
    model = load_trained("pets-model-1.safetensors")
    assert list(model.classes) == ["dog", "猫"]
    assert model.logits(np.zeros((300, 400, 3), np.uint8)).shape == (2,)
