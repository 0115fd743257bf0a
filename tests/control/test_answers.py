import os
import pty
from types import SimpleNamespace

import pytest

from pliant_app.headless import Terminal
from pliant_app.rig import RigSettings
from pliant_core.control.intents import Hoisted, Proceed
from pliant_core.control.messages import Status
from pliant_core.interfaces.modes import Mode

HOIST_PROMPT = Status(mode=Mode.HOLD, quitting=True)


@pytest.fixture(params=["terminal", "pipe"])
def type_text(request, monkeypatch):
    writer, reader = pty.openpty() if request.param == "terminal" else reversed(os.pipe())

    def write_text(text):
        os.write(writer, text.encode())
        if request.param == "terminal":
            os.read(writer, 4096)  # The echo shows that the terminal has taken the input.

    with os.fdopen(reader) as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        yield write_text
    os.close(writer)


def make_terminal(sent):
    rig = SimpleNamespace(settings=RigSettings(), stop=sent.append)
    client = SimpleNamespace(description=SimpleNamespace(source_kind="hardware"), send=sent.append)
    return Terminal(rig, client, lambda line: None)


def make_task_prompt(prompt):
    return Status(mode=Mode.COMPLIANT, task=SimpleNamespace(done=False, waiting=True, prompt=prompt))


@pytest.mark.parametrize(
    ("before", "after"), [("hoisted\n", "x\n"), ("stop\n", "\n"), ("hoisted", "\n"), ("hoi", "sted\n")]
)
def test_input_before_the_hoist_prompt_never_answers_it(type_text, before, after):
    terminal = make_terminal(sent := [])
    type_text(before)
    terminal._handle_prompts(HOIST_PROMPT)
    type_text(after)
    terminal._handle_prompts(HOIST_PROMPT)
    assert sent == []
    type_text("hoisted\n")
    terminal._handle_prompts(HOIST_PROMPT)
    assert sent == [Hoisted()]


def test_each_task_prompt_needs_its_own_enter(type_text):
    terminal = make_terminal(sent := [])
    type_text("\n")
    terminal._handle_prompts(make_task_prompt("Hang the weight."))
    assert sent == []
    for _ in range(2):
        type_text("\n")
        terminal._handle_prompts(make_task_prompt("Hang the weight."))
    type_text("\n")
    terminal._handle_prompts(make_task_prompt("Remove the weight."))
    assert sent == [Proceed()]
