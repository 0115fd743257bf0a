"""A small biped with meaningless names, as URDF or MJCF, for tests of robots other than the built-in one."""

import numpy as np

AXES = {"x": "1 0 0", "y": "0 1 0", "z": "0 0 1"}
# Offset from the parent, axis, range, torque, mass, and a box's centre and size, for the left side.
LEG = [
    ((0, 0.09, -0.08), "y", (-2, 2), 90, 1.0, None),
    ((0, 0, 0), "x", (-0.5, 0.5), 90, 1.0, None),
    ((0, 0, 0), "z", (-1, 1), 60, 2.0, ((0, 0, -0.15), (0.08, 0.08, 0.26))),
    ((0, 0, -0.3), "y", (-0.1, 2.4), 120, 1.5, ((0, 0, -0.14), (0.06, 0.06, 0.24))),
    ((0, 0, -0.3), "y", (-1, 0.6), 50, 0.1, None),
    ((0, 0, 0), "x", (-0.3, 0.3), 40, 0.5, ((0.03, 0, -0.035), (0.2, 0.08, 0.03))),
]
ARM = [  # Held straight out to the side at zero.
    ((0, 0.17, 0.3), "y", (-3, 3), 25, 0.4, None),
    ((0, 0, 0), "x", (-2, 2), 25, 0.4, None),
    ((0, 0, 0), "y", (-2, 2), 25, 0.8, ((0, 0.1, 0), (0.05, 0.18, 0.05))),
    ((0, 0.2, 0), "z", (-2.4, 2.4), 20, 0.7, ((0, 0.12, 0), (0.04, 0.22, 0.04))),
]
TRUNK = ((0, 0, 0.05), "z", (-1, 1), 60, 9.0, ((0, 0, 0.2), (0.14, 0.22, 0.3)))
HEAD = ((0, 0, 0.4), "z", (-1, 1), 5, 1.0, ((0, 0, 0.05), (0.1, 0.1, 0.1)))
MASS = 3 + 9 + 1 + 2 * (6.1 + 2.3)


def list_links():
    """Return rows of name, parent and parameters: arms before legs, and right before left."""
    rows = [("b0", None, (0, 0, 0), "z", (0, 0), 0, 3.0, ((0, 0, -0.03), (0.1, 0.2, 0.08)))]
    rows += [("b1", "b0", *TRUNK), ("b2", "b1", *HEAD)]
    for start, limb in (("b1", ARM), ("b0", LEG)):
        for side in (-1, 1):
            parent, flip = start, np.array([1, side, 1])
            for offset, axis, limits, torque, mass, box in limb:
                box = box and (box[0] * flip, box[1])
                rows.append((f"b{len(rows)}", parent, offset * flip, axis, limits, torque, mass, box))
                parent = rows[-1][0]
    return rows


JOINTS = tuple(f"j{index}" for index in (*range(17, 23), *range(11, 17), 1, *range(7, 11), *range(3, 7)))
"""In Pliant's order."""


def to_text(values):
    return " ".join(f"{value:g}" for value in values)


def build_urdf(mesh=None):
    """With `mesh`, the name of a unit cube's file, the boxes are that mesh, scaled."""
    parts = []
    for name, parent, offset, axis, limits, torque, mass, box in list_links():
        centre, size = box or ((0, 0, 0), (0.04,) * 3)
        shape = (
            f'<mesh filename="{mesh}" scale="{to_text(size)}"/>' if mesh else f'<box size="{to_text(size)}"/>'
        )
        origin, inertia = f'<origin xyz="{to_text(centre)}"/>', mass * 0.004
        parts.append(
            f'<link name="{name}"><inertial>{origin}<mass value="{mass}"/>'
            f'<inertia ixx="{inertia}" iyy="{inertia}" izz="{inertia}" ixy="0" ixz="0" iyz="0"/></inertial>'
            + (f"<collision>{origin}<geometry>{shape}</geometry></collision>" if box else "")
            + "</link>"
        )
        if parent:
            parts.append(
                f'<joint name="j{name[1:]}" type="revolute"><parent link="{parent}"/><child link="{name}"/>'
                f'<origin xyz="{to_text(offset)}"/><axis xyz="{AXES[axis]}"/>'
                f'<limit lower="{limits[0]}" upper="{limits[1]}" effort="{torque}" velocity="20"/></joint>'
            )
    return '<robot name="toy">\n' + "\n".join(parts) + "\n</robot>"


def build_mjcf(extra="", root_pose=""):
    """Its root is the trunk, its joints are off their bodies' origins, and its motors hold the limits."""
    rows = {row[0]: row for row in list_links()}

    def format_body(name, offset, joint):
        _, _, _, _, _, _, mass, box = rows[name]
        centre, size = box or ((0, 0, 0), (0.04,) * 3)
        away, inertia = np.array([0.01, 0.02, 0.03]), to_text([mass * 0.004] * 3)
        inner = joint + f'<inertial mass="{mass}" pos="{to_text(centre - away)}" diaginertia="{inertia}"/>'
        if box:
            inner += f'<geom type="box" pos="{to_text(centre - away)}" size="{to_text(np.divide(size, 2))}"/>'
        below = [(row[0], row[2], row, 1) for row in rows.values() if row[1] == name and row[0] != "b1"]
        if name == "b1":
            below.append(("b0", -np.array(TRUNK[0]), rows["b1"], -1))
        for child, position, row, sign in below:
            anchor = -away if sign > 0 else TRUNK[0] - away
            axis = sign * np.array(AXES[row[3]].split(), float)
            hinge = f'<joint name="j{row[0][1:]}" pos="{to_text(anchor)}" axis="{to_text(axis)}" '
            hinge += f'range="{to_text(row[4])}"/>'
            inner += format_body(child, position, hinge)
        return f'<body name="{name}" pos="{to_text(offset)}" {root_pose * (name == "b1")}>{inner}</body>\n'

    motors = "".join(
        f'<motor joint="j{name[1:]}" gear="{row[5]}" ctrlrange="-1 1"/>'
        for name, row in rows.items()
        if row[1]
    )
    return (
        f'<mujoco><compiler angle="radian"/><worldbody><geom type="plane" size="1 1 1"/>'
        f"{format_body('b1', (0, 0, 1), '<freejoint/>')}</worldbody><actuator>{motors}</actuator>{extra}</mujoco>"
    )
