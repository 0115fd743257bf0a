"""Small linear algebra for compiled code. Vectors are tuples, which live in registers."""

import math

from pliant_core.compiled import compiled
from pliant_core.interfaces.arrays import Array

Vector3 = tuple[float, float, float]
Matrix3 = tuple[Vector3, Vector3, Vector3]
ZERO = (0.0, 0.0, 0.0)


@compiled
def to_vector(a: Array | Vector3) -> Vector3:
    """Return the first three elements."""
    return a[0], a[1], a[2]


@compiled
def get_moment(wrench: Array) -> Vector3:
    return wrench[3], wrench[4], wrench[5]


@compiled
def store_vector(a: Array, v: Vector3) -> None:
    a[0], a[1], a[2] = v


@compiled
def store_wrench(a: Array, force: Vector3, moment: Vector3) -> None:
    a[0], a[1], a[2] = force
    a[3], a[4], a[5] = moment


@compiled
def add(a: Vector3, b: Vector3) -> Vector3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@compiled
def sub(a: Vector3, b: Vector3) -> Vector3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@compiled
def mul(a: Vector3, k: float) -> Vector3:
    return a[0] * k, a[1] * k, a[2] * k


@compiled
def dot(a: Vector3, b: Vector3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def cross(a: Vector3, b: Vector3) -> Vector3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def norm(a: Vector3) -> float:
    return math.sqrt(dot(a, a))


@compiled
def limit_norm(a: Vector3, length: float) -> Vector3:
    """Shorten a vector to at most `length`."""
    return mul(a, min(1.0, length / max(norm(a), 1e-12)))


@compiled
def clip(x: float, low: float, high: float) -> float:
    return min(max(x, low), high)


@compiled
def rotate(r: Array | Matrix3, v: Vector3) -> Vector3:
    return dot(to_vector(r[0]), v), dot(to_vector(r[1]), v), dot(to_vector(r[2]), v)


@compiled
def rotate_inverse(r: Array, v: Vector3) -> Vector3:
    return add(add(mul(to_vector(r[0]), v[0]), mul(to_vector(r[1]), v[1])), mul(to_vector(r[2]), v[2]))


@compiled
def rotate_about_z(v: Vector3, yaw: float) -> Vector3:
    """Rotate about z."""
    c, s = math.cos(yaw), math.sin(yaw)
    return c * v[0] - s * v[1], s * v[0] + c * v[1], v[2]


@compiled
def rotate_by_quat(quat_wxyz: Array, v: Vector3) -> Vector3:
    axis = (quat_wxyz[1], quat_wxyz[2], quat_wxyz[3])
    twice = mul(cross(axis, v), 2.0 / max(dot(axis, axis) + quat_wxyz[0] ** 2, 1e-12))
    return add(add(v, mul(twice, quat_wxyz[0])), cross(axis, twice))


@compiled
def store_tilt_rotation(r: Array, roll: float, pitch: float) -> None:
    """Write the rotation from the pelvis to the heading frame."""
    cr, sr, cp, sp = math.cos(roll), math.sin(roll), math.cos(pitch), math.sin(pitch)
    store_vector(r[0], (cp, sp * sr, sp * cr))
    store_vector(r[1], (0.0, cr, -sr))
    store_vector(r[2], (-sp, cp * sr, cp * cr))


@compiled
def compute_roll_pitch_yaw(forward: Vector3, left: Vector3) -> Vector3:
    """Return the attitude of a frame from its x and y axes."""
    roll = math.atan2(left[2], cross(forward, left)[2])
    return roll, -math.asin(clip(forward[2], -1.0, 1.0)), math.atan2(forward[1], forward[0])


@compiled
def make_diagonal(value: float) -> Matrix3:
    return (value, 0.0, 0.0), (0.0, value, 0.0), (0.0, 0.0, value)


@compiled
def add_scaled(a: Matrix3, b: Matrix3, k: float) -> Matrix3:
    """Return a + k b."""
    return add(a[0], mul(b[0], k)), add(a[1], mul(b[1], k)), add(a[2], mul(b[2], k))


@compiled
def compute_outer_product(v: Vector3) -> Matrix3:
    return mul(v, v[0]), mul(v, v[1]), mul(v, v[2])


@compiled
def compute_determinant(a: Matrix3) -> float:
    return dot(a[0], cross(a[1], a[2]))


@compiled
def invert_symmetric(a: Matrix3) -> Matrix3:
    """Invert a symmetric matrix, from its upper triangle, so that the result is exactly symmetric."""
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = a
    x = (yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy)
    y = (x[1], xx * zz - xz * xz, xy * xz - xx * yz)
    z = (x[2], y[2], xx * yy - xy * xy)
    k = 1 / dot(a[0], x)
    return mul(x, k), mul(y, k), mul(z, k)


@compiled
def factor_cholesky(a: Array, size: int) -> None:
    """Replace the lower triangle of a positive definite matrix by its Cholesky factor."""
    for i in range(size):
        for j in range(i + 1):
            rest = a[i, j]
            for k in range(j):
                rest -= a[i, k] * a[j, k]
            a[i, j] = math.sqrt(max(rest, 1e-12)) if i == j else rest / a[j, j]


@compiled
def solve_cholesky(factored: Array, size: int, x: Array) -> None:
    """Replace the right-hand side `x` by the solution."""
    for i in range(size):
        for k in range(i):
            x[i] -= factored[i, k] * x[k]
        x[i] /= factored[i, i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            x[i] -= factored[k, i] * x[k]
        x[i] /= factored[i, i]


@compiled
def fill_array(a: Array, value: float) -> None:
    for i in range(len(a)):
        a[i] = value
