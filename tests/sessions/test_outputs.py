import pytest

from pliant_app.screenshots import PNG_SIGNATURE, save_screenshot
from pliant_core.files import replace_content, write_atomically
from pliant_core.interfaces.errors import PliantError
from session_files import run_pliant, write_session


@pytest.fixture(scope="module")
def session_aliases(tmp_path_factory):
    """One session under a misleading suffix, a symbolic link and a hard link."""
    path = write_session(tmp_path_factory.mktemp("outputs") / "trial.png")
    (symbolic := path.with_name("latent.png")).symlink_to(path)
    (hard := path.with_name("hard.csv")).hardlink_to(path)
    return path, symbolic, hard


def test_no_write_replaces_a_session(session_aliases):
    expected = session_aliases[0].read_bytes()
    for path in session_aliases:
        with pytest.raises(PliantError, match="is a session"):
            replace_content(path, b"other")
        assert path.read_bytes() == expected


def test_no_command_replaces_a_session(session_aliases):
    path, symbolic, hard = session_aliases
    expected = path.read_bytes()
    for arguments in (
        ("console", "--open", path, "--screenshot", symbolic),
        ("export", path, "-o", hard),
        ("evaluate", "--report", path.parent),
    ):
        result = run_pliant(*arguments)
        assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert all(alias.read_bytes() == expected for alias in session_aliases)


def test_an_input_is_never_replaced_and_a_failed_write_changes_nothing(tmp_path):
    (source := tmp_path / "twin.toml").write_text("original")
    (link := tmp_path / "link").hardlink_to(source)
    with (
        pytest.raises(PliantError, match="is an input"),
        write_atomically(link, replace=True, inputs=[source]),
    ):
        pass
    with pytest.raises(ZeroDivisionError), write_atomically(source, replace=True) as temporary:
        temporary.write_text("partial")
        raise ZeroDivisionError
    assert source.read_text() == "original" and set(tmp_path.iterdir()) == {source, link}


def test_a_screenshot_replaces_only_a_png_image(tmp_path):
    def save_image(name):
        return (tmp_path / name).write_bytes(PNG_SIGNATURE + b"new") > 0

    (image := tmp_path / "old.png").write_bytes(PNG_SIGNATURE)
    (manifest := tmp_path / "manifest.json").write_text("{}")
    save_screenshot(image, save_image)
    with pytest.raises(PliantError, match="already exists"):
        save_screenshot(manifest, save_image)
    assert (image.read_bytes(), manifest.read_text()) == (PNG_SIGNATURE + b"new", "{}")
