"""The parts of a URDF that MuJoCo would drop or cannot read: meshes of any format, speeds and mimics."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote
from xml.etree import ElementTree

import coal
import numpy as np
from scipy.spatial.transform import Rotation

from pliant_core.interfaces.arrays import Array
from pliant_core.interfaces.errors import PliantError
from pliant_twin.robot_import.shapes import Shape, fit_mesh

JOINT_TYPES = ("revolute", "continuous", "prismatic", "fixed", "floating", "planar", "spherical")
COMPILER = {
    "fusestatic": "false",
    "discardvisual": "false",
    "inertiafromgeom": "false",
    "balanceinertia": "true",
    "boundmass": "1e-6",
    "boundinertia": "1e-10",
}


@dataclass(frozen=True)
class Urdf:
    """A URDF, split into what MuJoCo reads and the rest."""

    text: str
    """The file without its meshes."""
    meshes: dict[str, list[Shape]]
    """By link, in its frame."""
    speeds: dict[str, float]
    mimics: list[tuple[str, str]]


def split_urdf(root: ElementTree.Element, path: Path) -> Urdf:
    """Split a parsed URDF into the text that MuJoCo reads, and its meshes, speeds and mimics."""
    if any("xacro" in element.tag for element in root.iter()):
        raise PliantError(
            f"{path} is a xacro template; expand it first, with `xacro {path.name} > robot.urdf`."
        )
    joints = root.findall("joint")
    _check_tree(joints, path)
    speeds, mimics = {}, []
    for joint in joints:
        name, kind = joint.get("name", ""), joint.get("type")
        if kind not in JOINT_TYPES:
            raise PliantError(f'The joint "{name}" of {path} has the unsupported type "{kind}".')
        if kind == "floating" or (kind == "planar" and _get_joint_link(joint, "parent") == "world"):
            _require_base(joint, joints, path)
            joint.set("type", "fixed")
        if (limit := joint.find("limit")) is not None:
            speeds[name] = float(_parse_numbers(limit, "velocity", "0", path)[0])
        if (mimic := joint.find("mimic")) is not None:
            mimics.append((name, mimic.get("joint", "")))
            joint.remove(mimic)
    meshes = _extract_meshes(root, path)
    root[:] = root.findall("link") + joints
    ElementTree.SubElement(ElementTree.SubElement(root, "mujoco"), "compiler", COMPILER)
    return Urdf(ElementTree.tostring(root, encoding="unicode"), meshes, speeds, mimics)


def make_missing_meshes_error(path: Path, names: list[str]) -> PliantError:
    """Return the error for missing mesh files."""
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return PliantError(f"{path} names meshes that are missing: {', '.join(names[:3])}{more}.")


def _get_joint_link(joint: ElementTree.Element, tag: str) -> str:
    end = joint.find(tag)
    return "" if end is None else end.get("link", "")


def _check_tree(joints: list[ElementTree.Element], path: Path) -> None:
    for link, count in Counter(_get_joint_link(joint, "child") for joint in joints).items():
        if count > 1:
            names = " and ".join(
                joint.get("name", "") for joint in joints if _get_joint_link(joint, "child") == link
            )
            raise PliantError(
                f'{path} has a closed chain: the joints {names} both end in "{link}". '
                "Pliant needs the equivalent serial model."
            )


def _require_base(joint: ElementTree.Element, joints: list[ElementTree.Element], path: Path) -> None:
    above = _get_joint_link(joint, "parent")
    if any(_get_joint_link(other, "child") == above and other.get("type") != "fixed" for other in joints):
        raise PliantError(
            f'"{joint.get("name")}" of {path} is an unsupported floating joint inside the robot.'
        )


def _parse_numbers(element: ElementTree.Element | None, name: str, default: str, path: Path) -> Array:
    text = default if element is None else element.get(name, default)
    try:
        return np.array(text.split(), dtype=float).reshape(len(default.split()))
    except ValueError as error:
        raise PliantError(
            f'{path} has {name}="{text}", where it needs numbers such as "{default}".'
        ) from error


def _extract_meshes(root: ElementTree.Element, path: Path) -> dict[str, list[Shape]]:
    compiler = root.find("mujoco/compiler")
    mesh_directory = "" if compiler is None else compiler.get("meshdir", "")
    uses, missing = [], dict[str, None]()
    for link in root.findall("link"):
        for part in link.findall("visual") + link.findall("collision"):
            part[:] = [element for element in part if element.tag != "material"]
            part.attrib.pop("name", None)
            if (mesh := part.find("geometry/mesh")) is None:
                continue
            link.remove(part)
            name = mesh.get("filename", "")
            if file := _locate_mesh(name, path.parent, mesh_directory):
                uses.append((link.get("name", ""), part, mesh, file))
            else:
                missing[name] = None
    if missing:
        raise make_missing_meshes_error(path, list(missing))

    fits: dict[tuple[Path, bytes], list[Shape]] = {}
    shapes = defaultdict(list)
    for link_name, part, mesh, file in uses:
        scale, origin = _parse_numbers(mesh, "scale", "1 1 1", path), part.find("origin")
        if (key := (file, scale.tobytes())) not in fits:
            fits[key] = fit_mesh(_load_vertices(file) * scale)
        rotation = Rotation.from_euler("xyz", _parse_numbers(origin, "rpy", "0 0 0", path)).as_matrix()
        for fit in fits[key]:
            shape = fit.transform_shape(rotation, _parse_numbers(origin, "xyz", "0 0 0", path))
            shapes[link_name].append(replace(shape, collides=part.tag == "collision"))
    return shapes


def _locate_mesh(name: str, urdf_directory: Path, mesh_directory: str) -> Path | None:
    """Return a mesh's file. A `package://` path may start at any ancestor of the URDF, even a renamed one."""
    scheme, _, rest = name.replace("\\", "/").rpartition("://")
    written = PurePosixPath(unquote(rest) if scheme else rest)
    candidates = [
        urdf_directory / written,
        urdf_directory / mesh_directory / written,
        urdf_directory / mesh_directory / written.name,
    ]
    if scheme in ("package", "model"):
        above = [urdf_directory.resolve(), *urdf_directory.resolve().parents]
        candidates = [
            directory.joinpath(*written.parts[skip:]) for directory in above for skip in (0, 1)
        ] + candidates
    return next((candidate for candidate in candidates if candidate.is_file()), None)


def _load_vertices(file: Path) -> Array:
    try:
        vertices = np.array(coal.MeshLoader().load(str(file)).vertices())
    except (ValueError, RuntimeError) as error:
        raise PliantError(f"Cannot read the mesh {file}; it is damaged, or in an unknown format.") from error
    if vertices.ndim != 2 or len(vertices) < 4 or not np.isfinite(vertices).all():
        raise PliantError(f"The mesh {file} holds no solid shape.")
    return vertices
