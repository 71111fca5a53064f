"""What is known about one hand-in once it has been judged. It is stored as JSON."""

import json
from array import array
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from autograder.judging.judge import Finding, Verdict


@dataclass
class TaskResult:
    name: str
    title: str
    code: str
    verdict: Verdict
    doubts: list[str] = field(default_factory=list)


@dataclass
class Result:
    """Verdicts are in the student's language; reason, notes, repairs and doubts hold both."""

    student: str
    sheet: str
    language: str = "en"
    checksum: str = ""
    reason: str = ""  # why it is ungradable
    team: str = ""
    notes: list[str] = field(default_factory=list)  # about the files
    doubts: list[str] = field(default_factory=list)  # about the files
    repairs: list[str] = field(default_factory=list)  # inside the notebook
    tasks: list[TaskResult] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)
    own_code: str = ""
    shingles: Sequence[int] = field(default_factory=list)

    @property
    def points(self) -> float:
        return sum(task.verdict.points for task in self.tasks)

    def brief(self) -> "Result":
        """Without code and explanations, so that a whole class takes little memory."""
        tasks = []
        for task in self.tasks:
            verdict = task.verdict
            total = Finding("", verdict.points, verdict.max_points)
            verdict = Verdict(verdict.status, verdict.max_points, [total], mistake=verdict.mistake)
            tasks.append(TaskResult(task.name, "", "", verdict, task.doubts))
        return replace(self, tasks=tasks, own_code="", shingles=array("I", self.shingles))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Result":
        plain = json.loads(text)
        for task in plain["tasks"]:
            findings = [Finding(**finding) for finding in task["verdict"]["findings"]]
            task["verdict"] = Verdict(**task["verdict"] | {"findings": findings})
        return cls(**plain | {"tasks": [TaskResult(**task) for task in plain["tasks"]]})
