"""`etendue schema`, under an independent validator. Needs cargo to build the command."""

import json
import re
import subprocess
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[4]
SCENES = sorted([*ROOT.glob("scenes/**/*.toml"), *ROOT.glob("crates/scene/tests/scene/*.toml")])
NAMED = {"materials", "groups", "media"}


@pytest.fixture(scope="module")
def validator(etendue):
    schema = json.loads(subprocess.run([*etendue, "schema"], check=True, capture_output=True).stdout)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def read(text):
    """Editors give a validator dates and times as strings. Python's TOML wants a time's seconds."""
    text = re.sub(r"= (\d\d:\d\d)\b(?!:)", r"= \1:00", text)
    return json.loads(json.dumps(tomllib.loads(text), default=str))


def tables(value, key=""):
    """Every table whose keys are the format's, and not the author's."""
    if isinstance(value, dict):
        if key not in NAMED:
            yield value
        for name, inner in value.items():
            yield from tables(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from tables(inner)


@pytest.mark.parametrize("path", SCENES, ids=lambda path: path.name)
def test_our_scenes_are_valid(validator, path):
    validator.validate(read(path.read_text(encoding="utf-8")))


def test_the_examples_in_the_docs_are_valid(validator):
    pages = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md") if page.stem != "performance")
    examples = re.findall(r"```toml\n(.*?)```", pages, re.DOTALL)
    assert len(examples) > 5
    for example in examples:
        validator.validate(read(example))


def test_a_stray_key_is_rejected_in_every_table(validator):
    scene = read((ROOT / "crates/scene/tests/scene/everything.toml").read_text(encoding="utf-8"))
    for table in list(tables(scene)):
        table["colour"] = 1
        assert not validator.is_valid(scene), table
        del table["colour"]


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("version = 1", "version = 2"),
        ("camera.position = [0, 1, 2]", "camera.position = [0, 1]"),
        ("integrator.type = 'ao'", "integrator.type = 'pth'"),
        ("sampler.seed = '18446744073709551615'", "sampler.seed = 0.5"),
        ("materials.a.color = 'a.png'", "materials.a.color = [1, 1]"),
        ("materials.a = { type = 'dielectric', ior = 'water' }", "materials.a = { ior = 'water' }"),
        ("materials.a.color = { image = 'a.png' }", "materials.a.color = { even = 1 }"),
        ("objects = [{ mesh = 'a.ply', flip_v = true }]", "objects = [{ cube = {}, flip_v = true }]"),
        ("objects = [{ cube.size = 1 }]", "objects = [{ cube = {}, sphere = {} }]"),
        ("objects = [{ disk = {}, transform.scale = 2 }]", "objects = [{ transform.scale = 2 }]"),
        ("objects = [{ disk = {}, material = {} }]", "objects = [{ disk = {}, flip_normals = 1 }]"),
    ],
)
def test_short_forms_are_accepted_and_mistakes_are_not(validator, good, bad):
    validator.validate(read(good))
    assert not validator.is_valid(read(bad))
