import itertools
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import mujoco
import numpy as np
import pytest

import toy_biped
from pliant_core.interfaces.errors import PliantError
from pliant_core.robot import load_robot
from pliant_twin.robot_import.add import add_robot, check_robot, save_profile
from pliant_twin.robot_import.checks import build_standing_world
from pliant_twin.robot_import.shapes import fit_mesh

CUBE = "".join(f"v {x} {y} {z}\n" for x, y, z in itertools.product((-0.5, 0.5), repeat=3)) + (
    "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"
)


@pytest.fixture
def add_model(tmp_path):
    def add_model(text, file="toy.xml", **options):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_text(text, encoding="utf-8")
        return add_robot(tmp_path / file, **options)

    return add_model


@pytest.mark.parametrize(
    "model",
    [
        toy_biped.build_urdf(),
        toy_biped.build_urdf(mesh="package://renamed/cube.obj"),
        toy_biped.build_mjcf(),
        toy_biped.build_mjcf(root_pose='euler="-1.570796327 0 3.141592654"'),
        toy_biped.build_mjcf(root_pose='euler="0 0 0.7"'),
        toy_biped.build_mjcf(
            '<contact><pair geom1="shape" geom2="a floor in another file"/></contact>'
        ).replace('<geom type="box"', '<geom name="shape" type="box"', 1),
    ],
    ids=[
        "urdf",
        "urdf with meshes",
        "mjcf rooted in the trunk",
        "lying on its side",
        "turned",
        "without its scene",
    ],
)
def test_a_biped_is_found_from_its_shape(add_model, tmp_path, model):
    (tmp_path / "cube.obj").write_text(CUBE)
    report = add_model(model, "urdf/toy.urdf" if model.startswith("<robot") else "toy.xml")
    assert report.ok, report.problems
    assert report.joints == toy_biped.JOINTS
    assert report.mass_kg == pytest.approx(toy_biped.MASS)
    assert report.fits_policy_of == ""
    assert any("Welded" in note and "j2" in note for note in report.notes)

    robot = load_robot("toy")
    assert robot.torque_limit[:6] == pytest.approx([row[3] for row in toy_biped.LEG])
    assert robot.profile.feet["left"].sole == pytest.approx((0.03, 0, -0.05))
    assert robot.profile.feet["right"].half_size == pytest.approx((0.1, 0.04))
    assert [robot.profile.sites[site].link for site in ("left_knee", "right_elbow", "torso")] == [
        "b20",
        "b6",
        "b1",
    ]
    assert robot.stance[3] == 0.8
    world = build_standing_world(robot)
    hand, elbow, knee = (world.data.site(f"left_{name}").xpos for name in ("hand", "elbow", "knee"))
    assert hand - elbow == pytest.approx([0.21, 0, -0.03], abs=0.02)
    assert knee[0] > 0.08
    assert 0.3 < robot.profile.force_scale <= toy_biped.MASS / 70 + 0.005


def test_written_model_has_the_kinetic_energy_of_the_original(add_model):
    add_model(toy_biped.build_mjcf())
    models = (
        mujoco.MjModel.from_xml_string(toy_biped.build_mjcf()),
        mujoco.MjModel.from_xml_path(str(load_robot("toy").model_path)),
    )
    rng, energies = np.random.default_rng(0), []
    q, dq = rng.uniform(-0.3, 0.3, (2, len(toy_biped.JOINTS)))
    for model in models:
        data = mujoco.MjData(model)
        model.dof_armature[:] = 0
        for name, angle, speed in zip(toy_biped.JOINTS, q, dq, strict=True):
            data.joint(name).qpos, data.joint(name).qvel = angle, speed
        mujoco.mj_forward(model, data)
        # With the base left free, this energy does not depend on which link is the root.
        mass = np.empty((model.nv, model.nv))
        for column, unit in enumerate(np.eye(model.nv)):
            mujoco.mj_mulM(model, data, mass[column], unit)
        data.qvel[:6] = -np.linalg.solve(mass[:6, :6], mass[:6, 6:] @ data.qvel[6:])
        energies.append(data.qvel @ mass @ data.qvel)
    assert energies[1] == pytest.approx(energies[0], rel=1e-4)


def test_an_included_files_meshes_are_found_from_a_relative_path(tmp_path, monkeypatch):
    (tmp_path / "toy/parts").mkdir(parents=True)
    (tmp_path / "toy/cube.obj").write_text(CUBE)
    (tmp_path / "toy/parts/assets.xml").write_text(
        '<mujoco><asset><mesh file="../cube.obj"/></asset></mujoco>'
    )
    (tmp_path / "toy/toy.xml").write_text(toy_biped.build_mjcf('<include file="parts/assets.xml"/>'))
    monkeypatch.chdir(tmp_path)
    assert add_robot(Path("toy/toy.xml")).ok


def test_anchors_that_lie_elsewhere_on_their_axes_do_not_skew_the_robot(add_model):
    model = toy_biped.build_mjcf()
    for joint in ("j18", "j22"):  # The left hip's and ankle's roll.
        model = model.replace(f'name="{joint}" pos="-0.01 ', f'name="{joint}" pos="0.04 ')
    assert model != toy_biped.build_mjcf()
    assert add_model(model).problems == ()
    assert load_robot("toy").profile.feet["right"].sole == pytest.approx((0.03, 0, -0.05))


def test_a_shipped_skeleton_inherits_its_profile(add_model, robot):
    report = add_model(robot.mjcf.replace('mass="20.805"', 'mass="25"'), "h1_2.xml")
    assert (report.name, report.fits_policy_of, report.ok) == ("h1_2-2", "h1_2", True)
    assert report.mass_kg == pytest.approx(74.195)
    assert load_robot("h1_2-2").profile.joints == robot.profile.joints


@pytest.mark.parametrize("file", ["h1_2_handless.xml", "h1_2_handless.urdf"])
def test_unitrees_files_fit_the_shipped_policy_without_their_meshes(shared, robot, file):
    report = add_robot(shared / "robots/h1_2" / file)
    added = load_robot(report.name)
    assert report.ok
    assert added.hash == robot.hash
    assert added.mass == pytest.approx(66.984)
    assert "mesh" not in added.mjcf


def replace_text(text, old, new):
    assert old in text
    return text.replace(old, new)


URDF = toy_biped.build_urdf()
LOOP = '<joint name="rod" type="revolute"><parent link="b19"/><child link="b22"/></joint></robot>'
CONNECT = '<equality><connect name="rod" body1="b19" body2="b22" anchor="0 0 0"/></equality>'
NO_ARMS = "\n".join(line for line in URDF.split("\n") if not any(f'"b{i}"' in line for i in range(3, 11)))


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (toy_biped.build_urdf(mesh="meshes/gone.stl"), "missing: meshes/gone.stl"),
        (toy_biped.build_urdf(mesh="toy.xml"), "mesh .*toy.xml"),
        (toy_biped.build_mjcf('<asset><mesh file="gone.stl"/></asset>'), "missing: gone.stl"),
        (replace_text(URDF, "</robot>", LOOP), "closed chain: the joints j22 and rod"),
        (toy_biped.build_mjcf(CONNECT), 'closed chain: the constraint "rod" ties b19 to b22'),
        (
            toy_biped.build_mjcf('<equality><joint joint1="j21" joint2="j20"/></equality>'),
            '"j21" is coupled to j20',
        ),
        (replace_text(URDF, '"j20" type="revolute"', '"j20" type="prismatic"'), '"j20" is a slide joint'),
        (
            replace_text(URDF, '"j20" type="revolute"', '"j20" type="floating"'),
            '"j20" .* unsupported floating',
        ),
        (
            replace_text(URDF, '"j20" type="revolute"', '"j20" type="screw"'),
            '"j20" .* unsupported type "screw"',
        ),
        (replace_text(URDF, '"j20" type="revolute"', '"j20" type="fixed"'), "two legs differ"),
        (replace_text(toy_biped.build_mjcf(), 'range="-0.3 0.3"', 'type="ball"'), "ball joint"),
        (NO_ARMS, "no biped with arms.*it has 1"),
        (
            replace_text(URDF, "<robot ", '<robot xmlns:xacro="http://x/xacro" ').replace(
                "</robot>", "<xacro:a/></robot>"
            ),
            "xacro",
        ),
        (URDF[:500], "XML is broken"),
        ("<sdf/>", "starts with <sdf>"),
        ("<mujoco/>", "has no joints"),
    ],
    ids=lambda value: value[:24] if len(value) < 70 else "",
)
def test_unsupported_model_is_refused_with_its_cause(add_model, workspace, model, message):
    with pytest.raises(PliantError, match=message):
        add_model(model)
    assert not list((workspace / "robots").iterdir())


def test_names_are_checked_and_nothing_is_overwritten(add_model):
    add_model(URDF, name="mine")
    for name, message in (("mine", "already"), ("h1_2", "already"), ("../up", "cannot name")):
        with pytest.raises(PliantError, match=message):
            add_model(URDF, name=name)


def test_corrections_are_checked_and_a_broken_one_changes_nothing(add_model, robot):
    directory = Path(add_model(URDF).folder)
    text = (directory / "profile.toml").read_text()
    with pytest.raises(PliantError, match="kd"):
        save_profile(directory, replace_text(text, "kd = ", "kdd = "))
    assert (directory / "profile.toml").read_text() == text
    assert (
        "sole is tilted"
        in save_profile(directory, replace_text(text, "stance = 0.8", "stance = 1.1")).problems[0]
    )
    assert not check_robot(load_robot("toy")).ok
    assert (
        "outside its limits"
        in save_profile(directory, replace_text(text, "stance = 0.8", "stance = 3")).problems[0]
    )
    assert save_profile(directory, text).ok
    with pytest.raises(PliantError, match="ships with Pliant"):
        save_profile(robot.directory, text)


def test_motors_too_weak_to_stand_are_a_problem(add_model):
    report = add_model(replace_text(URDF, 'effort="120"', 'effort="8"'))
    assert any("torque limit of j" in problem for problem in report.problems)


def test_mesh_is_fitted_by_the_closest_primitive():
    rng = np.random.default_rng(0)
    ball = rng.normal(size=(3000, 3))
    ball /= np.linalg.norm(ball, axis=1, keepdims=True)
    (capsule,) = fit_mesh(0.03 * ball + 0.07 * np.sign(ball) * [1, 0, 0] + [1, 2, 3])
    assert capsule.kind == "capsule"
    assert capsule.half == pytest.approx([0.03, 0.03, 0.1], abs=0.002)
    assert capsule.centre == pytest.approx([1, 2, 3], abs=0.002)
    trunk_and_head = np.r_[rng.uniform(-1, 1, (5000, 3)) * [0.15, 0.2, 0.15], 0.07 * ball + [0, 0, 0.22]]
    assert [shape.centre[2] for shape in fit_mesh(trunk_and_head)] == pytest.approx([0, 0.22], abs=0.02)


def test_robot_command_adds_lists_and_reports_errors(tmp_path):
    def run_robot_command(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "pliant_app", "robot", *arguments], capture_output=True, text=True
        )

    (tmp_path / "My robot (v2).urdf").write_text(URDF, encoding="utf-8-sig")
    assert (
        json.loads(run_robot_command("add", str(tmp_path / "My robot (v2).urdf"), "--json").stdout)["name"]
        == "My_robot_v2"
    )
    assert list(json.loads(run_robot_command("list", "--json").stdout)["robots"]) == ["h1_2", "My_robot_v2"]
    missing = run_robot_command("add", str(tmp_path / "none.urdf"))
    assert (missing.returncode, missing.stderr.count("\n")) == (2, 1)


def test_of_two_imus_the_pelvis_is_taken_and_the_other_is_named(add_model):
    model = toy_biped.build_mjcf('<sensor><gyro site="chest_imu"/><gyro site="pelvis_imu"/></sensor>')
    for body, site in (("b1", '<site name="chest_imu" pos="0 0 0.2"/>'), ("b0", '<site name="pelvis_imu"/>')):
        model = re.sub(f'<body name="{body}"[^>]*>', rf"\g<0>{site}", model)
    report = add_model(model)
    assert load_robot(report.folder).profile.imu.link == "b0"
    (advice,) = re.findall(r"imu = \{.*\}", "\n".join(report.notes))
    chest_only = add_model(model.replace('<gyro site="pelvis_imu"/>', ""), name="chest_only")
    expected = load_robot(chest_only.folder).profile.imu
    assert tomllib.loads(advice)["imu"] == {"link": "b1", "offset": pytest.approx(expected.offset, abs=1e-4)}
