"""A student's data reaches three parts with no leak, or is refused in a sentence."""

from pathlib import Path

import numpy as np
import pytest

from unrolled.project import ProjectError
from unrolled.project.pairs import read_own_pairs, split_pairs
from unrolled.project.pictures import (
    Pictures,
    group_pictures,
    read_own_pictures,
    split_groups,
)
from unrolled.project.text import GAP, read_own_text, split_text


def test_a_text_s_parts_are_in_order_with_gaps_and_share_no_sentence(sentences):
    written = sentences(800)
    text = "".join(written)
    again = "".join(written[:300]).replace("。", "！\n")
    parts = [bytes(part) for part in split_text(text + again)]
    starts = [text.encode().index(part) for part in parts]
    assert starts[0] == 0 and text.encode().endswith(parts[2])
    for k in (0, 1):
        assert GAP <= starts[k + 1] - starts[k] - len(parts[k]) < 2 * GAP
    assert [part.decode()[-1] for part in parts] == ["。"] * 3
    assert len(parts[1]) == pytest.approx(len(text.encode()) / 10, rel=0.02)


def test_a_text_with_no_stops_is_split_and_short_lines_may_repeat(rng):
    assert all(map(len, split_text("".join(rng.choice(list("ACGT"), 30_000)))))
    assert sum(map(len, split_text("Yes, sir.\n" * 3000))) > 28_000


def test_a_text_that_is_mostly_copies_is_too_small(sentences):
    with pytest.raises(ProjectError, match="has 3,900 bytes"):
        split_text("".join(sentences(100)) * 20)


def test_a_fault_names_the_notebook_s_variable_and_has_no_traceback():
    Path("a.txt").write_bytes("春天\r\n秋天".encode("gbk"))
    assert read_own_text("a.txt", "gbk") == "春天\n秋天"
    with pytest.raises(ProjectError, match='ENCODING = "gbk"') as caught:
        read_own_text("a.txt", "utf-8")
    assert caught.value._render_traceback_() == [str(caught.value)]
    with pytest.raises(ProjectError, match=r"There is no b\.txt"):
        read_own_text("b.txt", "utf-8")


def test_pairs_that_share_a_sentence_stay_together(capsys):
    rows = [f"un {k // 2}{'.!'[k % 2]};one {k // 3}" for k in range(600)]
    Path("a.csv").write_text("\n".join(["French;English", *rows, *rows]))
    pairs = read_own_pairs("a.csv", "utf-8", skip_rows=1)
    assert "set SKIP_ROWS = 1" in capsys.readouterr().out
    parts = split_pairs(pairs)
    assert sum(map(len, parts)) == 600 and all(parts)
    for side in (0, 1):
        numbers = [{pair[side][1] for pair in part} for part in parts]
        assert len(set.union(*numbers)) == sum(map(len, numbers))
    with pytest.raises(ProjectError, match="199 different pairs"):
        split_pairs(pairs[:199])
    with pytest.raises(ProjectError, match="more varied pairs"):
        split_pairs([(x, ["yes"]) for x, _ in pairs])


def noise(rng, names):
    """A picture of noise for each name, in each of two classes."""
    files = [f"{label}/{name}" for label in "ab" for name in names]
    images = rng.random((len(files), 3, 16, 16), dtype=np.float32)
    return Pictures(images, np.repeat([0, 1], len(names)), np.array(files))


def files_of_parts(pictures):
    parts = split_groups(pictures, group_pictures(pictures, 0.95))
    return [set(pictures.files[rows]) for rows in parts]


def test_a_burst_of_photographs_stays_in_one_part(rng):
    pictures = noise(rng, [f"{k // 2}-{k % 2}" for k in range(60)])
    pictures.images[1::2] = 0.8 * pictures.images[::2] + 0.05 * pictures.images[1::2]
    parts = files_of_parts(pictures)
    assert [len(part) for part in parts] == [72, 24, 24]
    assert [len({file[:-2] for file in part}) for part in parts] == [36, 12, 12]


def test_a_named_group_stays_in_one_part_across_classes(rng):
    parts = files_of_parts(noise(rng, [f"writer{k // 4}__{k}" for k in range(40)]))
    assert [len({file[2:9] for file in part}) for part in parts] == [6, 2, 2]
    with pytest.raises(ProjectError, match="of a fall into too few groups"):
        files_of_parts(noise(rng, [f"writer{k % 2}__{k}" for k in range(40)]))


def test_more_pictures_leave_most_of_the_test_set_in_place(rng):
    before = files_of_parts(noise(rng, range(100)))[2]
    after = files_of_parts(noise(rng, range(105)))[2]
    assert len(before & after) >= 0.9 * len(before)


def test_a_zip_is_read_in_place_and_its_faults_are_named(photo_zip):
    path = photo_zip()
    classes, pictures = read_own_pictures(path, 32, "utf-8")
    assert classes == ["dog", "猫"] and pictures.images.shape == (20, 3, 32, 32)
    assert pictures.files[-1] == "猫/IMG_9.JPG" and list(path.parent.iterdir()) == [
        path
    ]
    with pytest.raises(ProjectError, match="SIDE must"):
        read_own_pictures(path, 4, "utf-8")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ProjectError, match="still uploading"):
        read_own_pictures(path, 32, "utf-8")
    with pytest.raises(ProjectError, match=r"pets\.zip.pets.dog has 3"):
        read_own_pictures(photo_zip(count=3), 32, "utf-8")


def test_a_zip_from_a_chinese_windows_needs_its_encoding(photo_zip):
    path = photo_zip(classes=("@@", "dog"))
    path.write_bytes(path.read_bytes().replace(b"/@@/", "/狗/".encode("gbk")))
    with pytest.raises(ProjectError, match='ENCODING = "gbk"'):
        read_own_pictures(path, 16, "utf-8")
    assert read_own_pictures(path, 16, "gbk")[0] == ["dog", "狗"]
