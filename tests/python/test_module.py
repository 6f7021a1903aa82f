"""The Python module, as a script uses it."""
import json
from pathlib import Path

import numpy as np
import pytest

import keyarc

WALK = Path(__file__).parents[2] / "resources/examples/walk-cycle.keyarc"


@pytest.fixture
def scene():
    made = keyarc.new()
    made.apply("add.cube", name="rig:Box")
    return made


@pytest.mark.parametrize("name, value", [
    ("rig:Box:position", [1, 2, 3]), ("rig:Box:opacity", 0.25), ("rig:Box:visible", False), ("rig:Box:locked", True),
    ("rig:Box:squash.axis", "upright"), ("rig:Box:rotationMode", "zyx"), ("scale.y", np.float32(2)),
    ("pictureWidth", np.int64(640)), ("background", np.array([0, 0.5, 1]))])
def test_a_property_reads_back_as_it_was_set(scene, name, value):
    before = scene.get(name)
    scene.set(name, value)
    assert np.array_equal(scene.get(name), value)
    assert scene.undo() and np.array_equal(scene.get(name), before)


def test_dense_keys_go_in_and_come_out_exactly(scene):
    frames = np.arange(5000) / 2
    values = np.random.default_rng(1).normal(size=(5000, 3))
    scene.set_keys("rig:Box:position", frames, np.asfortranarray(values), interpolation="linear")
    assert all(map(np.array_equal, scene.keys("rig:Box:position"), (frames, values)))
    assert np.allclose(scene.pose(0.25)[0, :3, 3], values[:2].mean(axis=0))
    scene.set_keys("rig:Box:position.x", [0.25], [9], replace=False)
    assert len(scene.keys("rig:Box:position.x")[0]) == 5001
    scene.set_keys("rig:Box:position", [], [])
    assert scene.channels == []


def test_a_quaternion_is_keyed_whole(scene):
    scene.set("rig:Box:rotationMode", "quaternion")
    scene.set_keys("rig:Box:orientation", [0, 10], [[0, 0, 0, 1], [0, 0, 1, 0]], interpolation="linear")
    assert np.allclose(scene.pose(5)[0, :3, 0], [0, 1, 0])


def test_clips_blend(scene):
    scene.set_keys("rig:Box:position.x", [0], [2])
    scene.apply("clip.add")
    scene.set_keys("rig:Box:position.x", [0], [10])
    assert scene.pose(0, clip=0, blend=[(1, 0, 0.25)])[0, 0, 3] == 4


def test_clips_go_by_name_too(scene, tmp_path):
    scene.apply("clip.add")
    scene.apply("clip.rename", name="Far")
    scene.set_keys("rig:Box:position.x", [0], [10])
    scene.clip = "Clip"
    assert scene.clip == 0 and scene.pose(0, "Far")[0, 0, 3] == 10
    scene.export(tmp_path / "far.glb", clips="Far")
    assert [clip["name"] for clip in keyarc.open(tmp_path / "far.glb").clips] == ["Far"]


def test_every_listed_property_can_be_read(scene):
    names = scene.properties("rig:Box") + scene.properties()
    assert {"rig:Box:rotation", "background"} <= set(names) and "rig:Box:focalLength" not in names
    assert all(scene.get(name) is not None for name in names)


def test_vertices_are_in_the_world(scene):
    scene.set("position", [5, 0, 0])
    points = scene.vertices("rig:Box")
    assert np.allclose([points.min(axis=0), points.max(axis=0)], [[4.5, -0.5, -0.5], [5.5, 0.5, 0.5]])


def test_selected_keys_are_what_an_operation_moves(scene):
    scene.set_keys("rig:Box:position.x", [0, 5, 10], [0, 1, 0])
    scene.select_keys({"rig:Box:position.x": [5]})
    scene.apply("keys.later")
    assert scene.selected_keys == {"rig:Box:position.x": [6]}
    assert scene.keys("position.x")[0].tolist() == [0, 6, 10]


def test_the_export_report_is_data(tmp_path):
    report = keyarc.open(WALK).export(tmp_path / "walk.glb")
    assert report["within_tolerance"] and report["checks"]
    assert all(check["label"] in report["text"] for check in report["checks"])


def test_the_model_that_was_opened_is_not_replaced(scene, tmp_path):
    scene.save(tmp_path / "box.glb")
    with pytest.raises(keyarc.Error, match="it is the input"):
        keyarc.open(tmp_path / "box.glb").save(tmp_path / "box.glb")


@pytest.mark.parametrize("call, cause", [
    ("scene.select('Nobody')", "Nobody"), ("scene.select('rig:Box', points=[3])", "point 3"),
    ("scene.pose(0, clip=4)", "clip 4"), ("scene.pose(float('nan'))", "frame"), ("scene.frame = 1e30", "frame"),
    ("scene.layer = 2", "layer 2"), ("scene.set('position', {})", "value"),
    ("scene.set_keys('position', [0, 1], [1, 2])", "3 numbers"),
    ("scene.set_keys('opacity', [1, 0], [1, 1])", "ascend"),
    ("scene.set_keys('position', [0, 1], [[1, 2], [3, 4], [5, 6]])", "a row for each"),
    ("scene.set('orientation', [0, 0, 1, 0])", "turns by its rotation"), ("scene.clip = 'Run'", "has “Clip”"),
    ("scene.select('box')", "mean “rig:Box”"), ("scene.get('rig:Box:postion')", "mean “position”"),
    ("scene.apply('curve.reduce')", "mean “curves.reduce”"), ("scene.apply('time.rate', fps='1')", "the text “1”"),
    ("scene.export('box.doc')", ".glb"), ("scene.render('box.doc')", ".png")])
def test_a_mistake_is_named_and_changes_nothing(scene, call, cause):
    with pytest.raises(keyarc.Error, match=cause):
        exec(call)
    assert scene.undo() and not scene.undo()


def test_a_sheet_is_rendered_from_a_script(scene, tmp_path):
    scene.render(tmp_path / "box.png", frames=[1, 2, 3], size=(32, 32), sheet=True, step=2, pivot=(0.5, 1))
    frames = json.loads((tmp_path / "box.json").read_text())["frames"]
    assert [(frame["filename"], frame["pivot"]["y"]) for frame in frames] == [("box_0001", 1), ("box_0003", 1)]


def test_the_help_lists_every_operation():
    assert all(f"\n{operation['id']}: " in keyarc.Scene.apply.__doc__ for operation in keyarc.operations())
