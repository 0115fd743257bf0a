import itertools

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from pliant_core.control.telemetry import TRUTH_COLUMNS, make_row_dtype, make_standard_columns
from pliant_core.robot import SITES
from pliant_resources import theme
from pliant_twin.view import LAYERS, Camera, Renderer, Shot, overlays, solids
from pliant_twin.view.camera import CameraProjection, TrackingCamera
from pliant_twin.view.figure import PosedModel, build_visual_model
from pliant_twin.view.marks import Area, Label, Lines, Sprite
from pliant_twin.view.quality import DENSITIES, Quality

SIZE = (400, 360)


@pytest.fixture(scope="module")
def figure(robot):
    return PosedModel(robot, build_visual_model(robot))


@pytest.fixture
def renderer(robot):
    with Renderer(robot) as renderer:
        yield renderer


def make_turned_row(yaw, position=(3.0, -2.0)):
    quat = Rotation.from_euler("z", yaw).as_quat(scalar_first=True)
    return {"estimate/base_position": np.array([*position, 0.96]), "estimate/base_quat_wxyz": quat}


@pytest.mark.parametrize("yaw", [0.0, 2.0])
def test_a_force_to_the_robots_left_points_right_when_seen_from_the_front(renderer, yaw):
    wrench = np.zeros((len(SITES), 6))
    wrench[0, :3] = 0, 30, 0
    row = make_turned_row(yaw) | {"estimate/wrench": wrench, "truth/wrench": 1.1 * wrench}
    marks, _ = renderer.compose_marks(
        Shot(row), *SIZE, Camera(azimuth_deg=0, elevation_deg=0), {"forces", "truth"}, 1
    )
    (arrow,) = (m for m in marks if isinstance(m, Area) and m.colour == theme.SITE_COLOURS["left_hand"])
    right, down = arrow.points[3] - arrow.points[[0, -1]].mean(axis=0)
    assert right > 30 and abs(down) < 0.5
    (label,) = (m for m in marks if isinstance(m, Label))
    assert [text for text, _ in label.lines] == ["Left hand  30 N", "true 33 N"]


def test_error_bars_span_the_95_percent_interval_of_the_force(renderer):
    def compose_marks(force_n, **signals):
        wrench = np.zeros((len(SITES), 6))
        wrench[0, 2] = force_n
        row = make_turned_row(1.0) | {"estimate/wrench": wrench} | signals
        marks, _ = renderer.compose_marks(Shot(row), *SIZE, Camera(), {"forces"}, 1)
        return marks

    marks = compose_marks(30, **{"estimate/force_std": np.tile([1.0, 2.0, 5.0], (len(SITES), 1))})
    (bars,) = (
        mark.segments
        for mark in marks
        if isinstance(mark, Lines) and len(mark.segments) == 3 and mark.width == 1.5
    )
    for end, force_n in zip(bars[2], (30 - 9.8, 30 + 9.8), strict=True):
        (arrow,) = (mark for mark in compose_marks(force_n) if isinstance(mark, Area))
        np.testing.assert_allclose(end, arrow.points[3], atol=1e-6)
    assert [mark.lines[0][0] for mark in marks if isinstance(mark, Label)] == ["Left hand  30 ± 10 N"]


@pytest.mark.parametrize("camera", [Camera(), Camera(azimuth_deg=200, zoom=1.6, pan=(0.4, 0.2))])
def test_gl_draws_the_robot_where_rays_meet_it(renderer, figure, camera):
    if renderer.problem:
        pytest.skip(f"needs OpenGL: {renderer.problem}")
    figure.set_pose(row := make_turned_row(1.0))
    marks, projection = renderer.compose_marks(Shot(row), *SIZE, camera, (), 1)
    body_sprite = [mark for mark in marks if isinstance(mark, Sprite)][-1]
    left, top, width, height = map(int, body_sprite.box)
    drawn = np.zeros(SIZE[::-1], bool)
    drawn[top : top + height, left : left + width] = body_sprite.pixels[..., 3] > 0
    points = list(itertools.product(range(0, SIZE[1], 6), range(0, SIZE[0], 6)))
    is_hit = np.array(
        [
            figure.cast_ray(projection.eye, projection.compute_ray(x + 0.5, y + 0.5)) is not None
            for y, x in points
        ]
    )
    assert is_hit.sum() > 200 and (is_hit != [drawn[point] for point in points]).sum() < 0.04 * is_hit.sum()


def test_a_standing_robot_keeps_its_picture_until_a_joint_moves(renderer, robot):
    def body_sprite(elbow_rad):
        q = robot.stance + elbow_rad * (np.arange(len(robot.joints)) == robot.arms[0, 3])
        marks, _ = renderer.compose_marks(Shot({"state/q": q}), 200, 200, Camera(), (), 1.0)
        return marks[-1]

    if renderer.problem:
        pytest.skip("needs OpenGL")
    first = body_sprite(0.0).pixels
    assert body_sprite(0.001).pixels is first and body_sprite(0.05).pixels is not first
    assert [body_sprite(0.05).pixels for _ in range(10)][-1].shape[0] > 1.9 * len(first)


def test_picking_names_the_link_and_the_spot(figure):
    figure.set_pose(make_turned_row(0.0, (0, 0)))
    projection = CameraProjection(Camera(azimuth_deg=0), TrackingCamera(), figure.stature, *SIZE)
    hit = figure.cast_ray(projection.eye, projection.compute_ray(*projection.project_points(figure.sites[1])))
    assert (hit.link, hit.site) == ("right_wrist_yaw_link", "right_hand")
    assert np.linalg.norm(hit.offset - (0.08, 0, 0)) == pytest.approx(0.034, abs=1e-3)
    assert figure.cast_ray(projection.eye, projection.compute_ray(2, 2)) is None


def test_the_centre_of_pressure_is_where_the_floor_pushes(figure):
    rng = np.random.default_rng(0)
    figure.set_pose(make_turned_row(0.7))
    soles = figure.soles.mean(axis=1)
    points, loads = soles + rng.uniform(-0.04, 0.04, (2, 3)) * (1, 1, 0), np.array([500.0, 200.0])
    forces = np.column_stack([rng.uniform(-40, 40, (2, 2)), loads])
    wrench = np.hstack([forces @ figure.heading, np.cross(points - soles, forces) @ figure.heading])
    centre = overlays.compute_centre_of_pressure(figure, {"estimate/foot_wrench": wrench})
    np.testing.assert_allclose(centre, loads @ points / loads.sum(), atol=1e-6)
    assert overlays.compute_centre_of_pressure(figure, {"estimate/foot_wrench": wrench / 100}) is None


def test_the_support_polygon_is_the_hull_of_the_planted_soles(figure, robot):
    q = robot.stance.copy()
    q[robot.legs[0, 0]] = 0.4
    figure.set_pose({"state/q": q})
    corners = figure.soles.reshape(-1, 3)[:, :2]
    outline = overlays.compute_support_polygon(figure)[:, :2]
    assert sorted(outline.tolist()) == sorted(corners[ConvexHull(corners).vertices].tolist())
    q[robot.legs[0]] *= 2
    figure.set_pose({"state/q": q})
    assert len(overlays.compute_support_polygon(figure)) == 4


@pytest.mark.parametrize("gl", [True, False])
def test_any_signal_may_be_absent_zero_or_nan(robot, monkeypatch, gl):
    if not gl:
        monkeypatch.setattr(solids, "_create_gl_context", lambda: 1 / 0)
    rng = np.random.default_rng(1)
    columns = [each for each in make_standard_columns(len(robot.joints)) + TRUTH_COLUMNS if "f" in each.dtype]
    with Renderer(robot) as renderer:
        assert gl or renderer.problem
        for _ in range(12):
            row = np.zeros((), make_row_dtype(each for each in columns if rng.random() < 0.8))[()]
            for name in row.dtype.names:
                row[name] = rng.choice([0, np.nan, 1, 30]) * rng.normal(size=row[name].shape)
            shot = Shot(row, {}, bool(rng.integers(2)), ("a", "b"), rng.random(len(robot.joints)))
            assert renderer.render(shot, 160, 120, layers=LAYERS).shape == (120, 160, 3)
        assert (renderer.render(Shot(), 160, 120).min(axis=2) > 110).sum() > 100


def test_quality_settles_on_the_finest_picture_that_fits_the_budget():
    quality = Quality(0.02)
    cases = (0.018, 0, 1.0), (1.0, 0, DENSITIES[-1]), (0.001, 0.1, 1.0), (0.001, 0, DENSITIES[0])
    for cost_s, waiting_s, expected_density in cases:
        for _ in range(100):
            computing_s = cost_s * quality.density**2
            quality.record_frame(computing_s + waiting_s, computing_s)
        assert quality.density == expected_density


@pytest.mark.parametrize(
    "eye",
    [  # Machado, Oliveira and Fernandes (2009), at full severity.
        pytest.param(np.eye(3), id="typical"),
        pytest.param(
            [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]], id="protanope"
        ),
        pytest.param(
            [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]], id="deuteranope"
        ),
    ],
)
def test_site_colours_stay_apart(eye):
    assert tuple(theme.SITE_COLOURS) == SITES
    linear = (
        (np.array([theme.parse_rgb(colour) for colour in theme.SERIES_COLOURS]) / 255 + 0.055) / 1.055
    ) ** 2.4
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(np.clip(linear @ np.transpose(eye), 0, 1) @ to_xyz.T).T
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(lab, 2)) > 20
