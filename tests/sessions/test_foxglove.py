import json

import numpy as np
import pinocchio
import pytest
from google.protobuf import message_factory
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from mcap.reader import NonSeekingReader
from scipy.spatial.transform import Rotation

from pliant_app.exporting import export
from session_files import make_rows, write_session

YAW = Rotation.from_rotvec([0, 0, np.pi / 2])


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    """In file order, each decoded by the schema in the file. The robot faces +y, and has a force of (30, 0, 40) N."""
    directory, rows = tmp_path_factory.mktemp("foxglove"), make_rows(0, 100)
    rows["estimate/base_quat_wxyz"] = YAW.as_quat(scalar_first=True)
    rows["estimate/wrench"][:, 0, :3] = 30, 0, 40
    decoded, classes = [], {}
    with export(write_session(directory / "a.h5", rows, [(0.3, "touch")]), directory / "a.mcap").open(
        "rb"
    ) as file:
        for schema, channel, message in NonSeekingReader(file).iter_messages(log_time_order=False):
            if schema.encoding == "protobuf" and schema.name not in classes:
                classes[schema.name] = message_factory.GetMessages(
                    FileDescriptorSet.FromString(schema.data).file
                )[schema.name]
            content = (
                classes[schema.name].FromString(message.data)
                if schema.name in classes
                else json.loads(message.data)
            )
            decoded.append((message.log_time, channel.topic, content))
    assert set(classes) == {"foxglove.FrameTransforms", "foxglove.SceneUpdate"}
    return decoded


def get_contents(messages, topic):
    return [content for _, name, content in messages if name == topic]


def to_vector(value):
    return np.array([value.x, value.y, value.z])


def to_rotation(quat):
    return Rotation.from_quat([quat.x, quat.y, quat.z, quat.w])


def test_messages_are_in_time_order(messages):
    assert [time_ns for time_ns, *_ in messages] == sorted(time_ns for time_ns, *_ in messages)
    assert "touch" in [event["message"] for event in get_contents(messages, "/events")]


def test_links_are_where_pinocchio_puts_them_and_each_shape_has_a_frame(messages, robot):
    transforms = get_contents(messages, "/tf")[10].transforms
    model = robot.rigid_body
    data = model.createData()
    pinocchio.framesForwardKinematics(
        model, data, np.r_[0, 0, 0.97, YAW.as_quat(), make_rows(40, 41)["state/q"][0]]
    )
    for transform in transforms:
        expected = data.oMf[model.getFrameId(transform.child_frame_id)]
        np.testing.assert_allclose(to_vector(transform.translation), expected.translation, atol=1e-5)
        np.testing.assert_allclose(to_rotation(transform.rotation).as_matrix(), expected.rotation, atol=1e-5)
    (shapes,) = get_contents(messages, "/robot")
    assert len(shapes.entities) > 20 and all(entity.frame_locked for entity in shapes.entities)
    assert {entity.frame_id for entity in shapes.entities} <= {
        transform.child_frame_id for transform in transforms
    }


def test_an_arrow_starts_at_its_site_and_points_along_the_force_in_the_world(messages, robot):
    estimate, truth = get_contents(messages, "/forces")[10].entities
    (arrow,), site = estimate.arrows, robot.profile.sites["left_hand"]
    link = next(
        item for item in get_contents(messages, "/tf")[10].transforms if item.child_frame_id == site.link
    )
    np.testing.assert_allclose(
        to_vector(arrow.pose.position),
        to_vector(link.translation) + to_rotation(link.rotation).apply(site.offset),
    )
    np.testing.assert_allclose(to_rotation(arrow.pose.orientation).apply([1, 0, 0]), [0, 0.6, 0.8], atol=1e-6)
    assert (estimate.texts[0].text, len(truth.arrows)) == ("50 N", 0)
