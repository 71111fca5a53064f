BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('0d0b7739d8224bf69cd52753e78621a5','scaling',NULL,'trainlab');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('1ad3607d8ec349e1992f51b8ba7300a4','centre','eae5f8732ad74ad0833ea7ca939340fc','SolutionCell');
INSERT INTO "base_cell" VALUES('6278b0ea47c245658c24a9e87c002dca','test_centre','eae5f8732ad74ad0833ea7ca939340fc','GradeCell');
INSERT INTO "base_cell" VALUES('85186f08986e4652ba135f07b33b9c7c','question','eae5f8732ad74ad0833ea7ca939340fc','GradeCell');
INSERT INTO "base_cell" VALUES('7f6e739fef6c468794825fdc6ec67500','question','eae5f8732ad74ad0833ea7ca939340fc','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('673d1ad7594d48148900abec2a9e8907','95bff41f350740408bf27926335676ec','1ad3607d8ec349e1992f51b8ba7300a4',NULL,NULL);
INSERT INTO "comment" VALUES('d8c631a5cdfe44ccb9d1921ad3b380f6','95bff41f350740408bf27926335676ec','7f6e739fef6c468794825fdc6ec67500',NULL,'Name the gradient too.');
INSERT INTO "comment" VALUES('70fb8cb7bba24a16898d5ba4119a630e','4c6693ac5101481fafec5e9514d9376a','1ad3607d8ec349e1992f51b8ba7300a4',NULL,NULL);
INSERT INTO "comment" VALUES('00bdedf47eed41ab88ea1f6c1855a88b','4c6693ac5101481fafec5e9514d9376a','7f6e739fef6c468794825fdc6ec67500',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('trainlab');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('f77f82e141534fc09e0a5aced089ac30','95bff41f350740408bf27926335676ec','6278b0ea47c245658c24a9e87c002dca',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('061cca2286cc48ec86c9018400d609cb','95bff41f350740408bf27926335676ec','85186f08986e4652ba135f07b33b9c7c',NULL,2.5,NULL,0);
INSERT INTO "grade" VALUES('89264a555cbe46899fd261c695b09c0c','4c6693ac5101481fafec5e9514d9376a','6278b0ea47c245658c24a9e87c002dca',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('f6c741cf93da401dbafc06c553a83e8d','4c6693ac5101481fafec5e9514d9376a','85186f08986e4652ba135f07b33b9c7c',NULL,NULL,NULL,1);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('6278b0ea47c245658c24a9e87c002dca',2.0,'code');
INSERT INTO "grade_cells" VALUES('85186f08986e4652ba135f07b33b9c7c',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('eae5f8732ad74ad0833ea7ca939340fc','scaling','0d0b7739d8224bf69cd52753e78621a5','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('1ad3607d8ec349e1992f51b8ba7300a4');
INSERT INTO "solution_cells" VALUES('7f6e739fef6c468794825fdc6ec67500');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('faaff41d34354b7aa4687ca3048da7ea','loading','code',1,'try:
    import trainlab
except ModuleNotFoundError:
    raise SystemExit(
        "trainlab is missing. Install it: %pip install <folder or git+URL of the course>"
    ) from None
trainlab.setup("en")','27dd20ce8d35ea0fa86bc22507a49f85','eae5f8732ad74ad0833ea7ca939340fc');
INSERT INTO "source_cell" VALUES('088ee78546744fe19aa0d298358a1de5','setup_1','code',1,'import numpy as np','1c19db3c5172b014d37e9fd83c17a7c2','eae5f8732ad74ad0833ea7ca939340fc');
INSERT INTO "source_cell" VALUES('436e1124610242a4940e5f605012d414','centre','code',0,'def centre(x):
    # Your code here
    raise NotImplementedError','00852a293aa02b22298e72b7512d7a91','eae5f8732ad74ad0833ea7ca939340fc');
INSERT INTO "source_cell" VALUES('53b1acd62cea4d06ab488fa3ce0e1750','test_centre','code',1,'# Test: run this cell.
from autograder import run_check


def test_centre(check, centre):
    @check.value(2, "Columns are centred")
    def _(rng):
        return check.call(centre, rng.uniform(1, 9, (3, 2)).round(1))


run_check(test_centre, "eNrFUcFOwzAM/RUrJ5C2Km21DbhwQEj8AhoIZZ27RkuTKUk7pol/x05XNoTEhQPJJc/PfrbzjiIgrsUdFLJYTED4zmAguDyKrbZMiF6ZDgVxO6dtZLIgYNQKDdMPznStDaA8QoU2epJjoeiYlpmUMiesBpzjVM4IhkoZ5D6UMIE8k68UXGOlg+45Hn2HHxzD9x1WMY1IMw2z0HM5ldlizoemltltmQ4VkGA+gAlQzmzIGYj5BVGeCO5Bs5i0NAOPsfM2NRS8SGjUjluKKyosrjlkXXyrtdWR47UyAVmkUXZzLkPvnR9BiyGoDY7QaDu804YN/SqjJ7eHVtkDtKjoP9cODq4DS/bcv3T0ifUvCamJDlFtR/dG1WdKCd0qelVFcBZTMdTetYA9+kOkxE0Gj6pqoEpWQqMC6BjA7W02dP6jCE/nVgF9r6J2NvzwMs9GK/Ps5svJ7xaX5SVRnInZifhnJ+l+AhE+9Fo=")','77983f9c80370d78c9e8ac5305f7baed','eae5f8732ad74ad0833ea7ca939340fc');
INSERT INTO "source_cell" VALUES('f3c90b6450e94174b35edc740a0e65af','question','markdown',0,'*Ihre Antwort hier / Your answer here*','48b84685f80cca65124397c6a6b12a92','eae5f8732ad74ad0833ea7ca939340fc');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ada',NULL,'ada',NULL,NULL);
INSERT INTO "student" VALUES('ben',NULL,'ben',NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('0e325bca6ebf4920af79885ce2686d2e','0d0b7739d8224bf69cd52753e78621a5','ada',NULL,NULL);
INSERT INTO "submitted_assignment" VALUES('d5a5aa31fb744cf3ac641be80c48868b','0d0b7739d8224bf69cd52753e78621a5','ben',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('95bff41f350740408bf27926335676ec','0e325bca6ebf4920af79885ce2686d2e','eae5f8732ad74ad0833ea7ca939340fc',0,NULL);
INSERT INTO "submitted_notebook" VALUES('4c6693ac5101481fafec5e9514d9376a','d5a5aa31fb744cf3ac641be80c48868b','eae5f8732ad74ad0833ea7ca939340fc',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
CREATE TABLE trainlab_fact (
	name TEXT NOT NULL, 
	value TEXT, 
	PRIMARY KEY (name)
);
INSERT INTO "trainlab_fact" VALUES('format','1');
INSERT INTO "trainlab_fact" VALUES('roster','{"names": {"ada": "ada", "ben": "ben"}, "aliases": {}}');
INSERT INTO "trainlab_fact" VALUES('sheet scaling','f16af3e015638f001d84f08413f12357665328f59dbae196937ab73a8e83ad6c None');
CREATE TABLE trainlab_result (
	sheet TEXT NOT NULL, 
	student TEXT NOT NULL, 
	input TEXT, 
	version TEXT, 
	moved_from FLOAT, 
	result TEXT, 
	PRIMARY KEY (sheet, student)
);
INSERT INTO "trainlab_result" VALUES('scaling','ada','ed1808473d103139c4eabc9f8ba7d7a299c02ce4a6b017b84f937bd7c8eaca4b','e451fee008204552e523dc5b424636c67324ac5ea16cdb4651591bea0c2673f6',NULL,'{"student": "ada", "sheet": "scaling", "language": "en", "checksum": "354205fcd65fd99aa5d683a90bfccfe80970c5df416e550b18e7d73aadae8913", "reason": "", "team": "", "notes": [], "doubts": [], "repairs": [], "tasks": [{"name": "centre", "title": "Task 1: Centre the columns", "code": "def centre(x):\n    return x - x.mean(axis=0)", "verdict": {"status": "passed", "max_points": 2.0, "findings": [{"label": "Columns are centred", "points": 2, "max_points": 2, "reason": "", "call": "", "got": "", "expected": ""}], "reason": "", "hint": "", "mistake": null}, "doubts": []}], "written": {"question": "So that no column starts out with an offset."}, "own_code": "", "shingles": [4050595661]}');
INSERT INTO "trainlab_result" VALUES('scaling','ben','3ab24aec064b6bfe6caf072e4dd522048a8991e2339ae334e229c07c9d72cb89','e451fee008204552e523dc5b424636c67324ac5ea16cdb4651591bea0c2673f6',NULL,'{"student": "ben", "sheet": "scaling", "language": "en", "checksum": "83708beb8000d3392e50b6c2459de0dfb32b22818bd2f9e543966c248779a2e4", "reason": "", "team": "", "notes": [], "doubts": [], "repairs": [], "tasks": [{"name": "centre", "title": "Task 1: Centre the columns", "code": "def centre(x):\n    return x - x.mean()", "verdict": {"status": "failed", "max_points": 2.0, "findings": [{"label": "Columns are centred", "points": 0, "max_points": 2, "reason": "Wrong value (at [0, 0]).", "call": "centre(x=[[4.9, 5.9], [8.7, 2.8], [6.0, 5.2]])", "got": "-0.683333", "expected": "-1.63333"}], "reason": "", "hint": "You subtract one mean from everything. Each column has its own.", "mistake": 0}, "doubts": []}], "written": {"question": "So that no column starts out with an offset."}, "own_code": "", "shingles": []}');
COMMIT;
