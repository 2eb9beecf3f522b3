"""Store each problem's kind, add jobs for personal maps, and keep jobs' messages translated."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# Every warning that was stored in English alone, with its Chinese.
WARNINGS = {
    r"The accepted example (.*) gets (\w+) on it\.": r"正确的示例程序 \1 在此得到 \2。",
    r"The accepted example (.*) takes (\d+) of its (\d+) ms on it, so it lacks (\d+)×.*": (
        r"正确的示例程序 \1 在此用时 \2 ms，时限为 \3 ms，余量不足 \4 倍。"
    ),
}


def upgrade() -> None:
    op.add_column(
        "problems", sa.Column("kind", sa.String(16), nullable=False, server_default="grid")
    )
    op.execute("UPDATE problems SET kind = 'package' WHERE id IN (SELECT problem_id FROM packages)")

    op.create_table(
        "personal_map_jobs",
        sa.Column("id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("user_ids", sa.JSON(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["problem_id"], ["problems.id"], name="fk_personal_map_jobs_problem_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_personal_map_jobs"),
    )
    op.create_index("ix_personal_map_jobs_finished_at", "personal_map_jobs", ["finished_at"])

    # A row lasts only as long as the request that waits for it, and none outlives an upgrade.
    op.execute("DELETE FROM preparations")
    with op.batch_alter_table("preparations") as preparations:
        preparations.drop_column("refusal")
        preparations.add_column(sa.Column("error_code", sa.Text()))
        preparations.add_column(sa.Column("error", sa.JSON(none_as_null=True)))
    op.create_index("ix_preparations_finished_at", "preparations", ["finished_at"])

    op.add_column("case_outcomes", sa.Column("fault", sa.JSON(none_as_null=True)))

    timings = sa.table("case_timings", sa.column("id"), sa.column("warnings", sa.JSON()))
    for row_id, warnings in op.get_bind().execute(timings.select()).all():
        if warnings:
            translated = [{"en": each, "zh": _in_chinese(each)} for each in warnings]
            own = timings.update().where(timings.c.id == row_id)
            op.get_bind().execute(own.values(warnings=translated))


def _in_chinese(warning: str) -> str:
    for pattern, chinese in WARNINGS.items():
        warning = re.sub(pattern, chinese, warning)
    return warning
