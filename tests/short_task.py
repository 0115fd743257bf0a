"""The source of a task plug-in that lasts 0.3 s, and scores its seed."""

SHORT_TASK = """
from pliant_core.tasks.plugins import TaskPlugin
from pliant_core.tasks.records import Score
from pliant_core.tasks.task import Task

class Short(Task):
    name, title, summary, parameters = "short", "Short", "Stands for a moment.", ()
    def prepare(self): pass
    def observe(self, observation): pass
    def procedure(self): yield from self.pause(0.3)
    def scores(self): return [Score("seed", "Seed", float(self.seed))]

PLUGIN = TaskPlugin(Short)
"""
