"""nbgrader's gradebook: opening it, and keeping an assignment's cells in step with the source.

nbgrader's own methods commit after each cell. We use its models, so that a change is one
transaction and a crash leaves all of it or none.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sql
from nbgrader import api, dbutil, utils
from sqlalchemy.orm import Session

from tenarms.errors import UserError
from tenarms.grading.assignment import Assignment, grade_id
from tenarms.grading.course import Course

# What nbgrader has no column for. It is in the same database, to commit with the scores.
OUTCOMES = sql.Table(
    "tenarms_outcome",
    sql.MetaData(),
    sql.Column("notebook_id", sql.String(32), primary_key=True),  # of submitted_notebook
    sql.Column("status", sql.Text, nullable=False),
    sql.Column("note", sql.Text, nullable=False),
    sql.Column("messages", sql.JSON, nullable=False),  # by grade id: why points were lost
    sql.Column("late", sql.Boolean, nullable=False),
    sql.Column("work", sql.Text, nullable=False),  # these three: see fingerprints.py
    sql.Column("tests", sql.Text, nullable=False),
    sql.Column("machinery", sql.Text, nullable=False),
)


@contextmanager
def open_gradebook(course: Course) -> Iterator[Session]:
    """A session on the gradebook, which is created if need be. Callers commit."""
    engine = sql.create_engine(course.directories.db_url)
    try:
        with Session(engine, expire_on_commit=False) as session:
            if not sql.inspect(engine).has_table(OUTCOMES.name):
                with course.lock():
                    _create_tables(session)
            yield session
    except sql.exc.DatabaseError as error:
        raise UserError(f"the gradebook cannot be read or written: {error.orig}.") from error
    finally:
        engine.dispose()


def _create_tables(session: Session) -> None:
    from alembic.script import ScriptDirectory  # Slow to import, and needed once in a term.

    # As nbgrader's Gradebook does, but without its subprocess to learn the schema's version.
    connection = session.connection()
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # Else each table is its own transaction.
    if not sql.inspect(connection).get_table_names():
        column = sql.Column("version_num", sql.String(32), nullable=False)
        version = sql.Table("alembic_version", sql.MetaData(), column)
        version.create(connection)
        head = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
        connection.execute(version.insert().values(version_num=head))
    api.Base.metadata.create_all(connection)
    OUTCOMES.create(connection, checkfirst=True)
    session.commit()


def find_notebook(session: Session, assignment: str) -> api.Notebook | None:
    """The gradebook's entry for an assignment's one notebook."""
    query = sql.select(api.Notebook).join(api.Assignment)
    return session.scalar(
        query.where(api.Assignment.name == assignment, api.Notebook.name == assignment)
    )


def register(session: Session, course: Course, assignment: Assignment) -> api.Notebook:
    """Make the gradebook's cells those of the source, keeping all marks and comments."""
    name = assignment.name
    notebook = find_notebook(session, name)
    if notebook is None:
        entry = session.scalar(sql.select(api.Assignment).filter_by(name=name))
        if entry is None:
            course_id = course.directories.course_id or "default_course"
            session.merge(api.Course(id=course_id))
            entry = api.Assignment(name, course_id=course_id)
        notebook = api.Notebook(name=name, assignment=entry)
        session.add(notebook)
    notebook.kernelspec = json.dumps(assignment.master.metadata.get("kernelspec", {}))

    stored = {
        (type(cell), cell.name): cell
        for cell in [
            *notebook.grade_cells,
            *notebook.solution_cells,
            *notebook.task_cells,
            *notebook.source_cells,
        ]
    }
    for model, cell_name, columns in _wanted_cells(assignment):
        cell = stored.pop((model, cell_name), None)
        if cell is None:
            cell = model(name=cell_name, notebook=notebook, **columns)
            session.add(cell)
            session.flush()
            for submission in notebook.submissions:
                session.add_all(blank_marks(cell, submission))
        for column, value in columns.items():
            setattr(cell, column, value)
    for cell in stored.values():
        _remove(session, cell, name)
    session.flush()
    session.expire(notebook)
    return notebook


def blank_marks(cell: api.Base, submission: api.SubmittedNotebook) -> list[api.Base]:
    """The grade and the comment that nbgrader expects a submission to have for a cell."""
    marks = []
    if isinstance(cell, api.GradeCell | api.TaskCell):
        marks.append(api.Grade(cell_id=cell.id, notebook_id=submission.id))
    if isinstance(cell, api.SolutionCell | api.TaskCell):
        marks.append(api.Comment(cell_id=cell.id, notebook_id=submission.id))
    return marks


def _wanted_cells(assignment: Assignment) -> Iterator[tuple[type, str, dict[str, Any]]]:
    for cell in assignment.master.cells:
        name = grade_id(cell)
        if not name:
            continue
        kind = {"cell_type": cell.cell_type}
        if utils.is_grade(cell) or utils.is_task(cell):
            model = api.TaskCell if utils.is_task(cell) else api.GradeCell
            yield model, name, {**kind, "max_score": float(cell.metadata.nbgrader.points)}
        if utils.is_solution(cell):
            yield api.SolutionCell, name, {}
        checksum = cell.metadata.nbgrader.get("checksum")
        text = {"source": cell.source, "checksum": checksum, "locked": utils.is_locked(cell)}
        yield api.SourceCell, name, kind | text


def _remove(session: Session, cell: api.Base, assignment: str) -> None:
    grades = session.scalars(sql.select(api.Grade).filter_by(cell_id=cell.id)).all()
    comments = session.scalars(sql.select(api.Comment).filter_by(cell_id=cell.id)).all()
    by_hand = [grade for grade in grades if grade.manual_score is not None or grade.extra_credit]
    by_hand += [comment for comment in comments if comment.manual_comment]
    if by_hand:
        raise UserError(
            f"cell {cell.name} is gone from {assignment}, but {by_hand[0].student.id} has a mark "
            "or a comment on it that would be lost. Put it back, or clear these in formgrader."
        )
    for row in [*grades, *comments, cell]:
        session.delete(row)
