"""Text and charts for an `advise` result."""

from sim7c.report.document import Dot, Dots, Part, Row, StudyReport, points, points_range
from sim7c.words import counted, joined, percent, percent_range, shortened

_BRIEF = 12  # rows
_NAMED = 3


def describe(result: Row) -> StudyReport:
    """Return the report for the data of an `AdviseResult`."""
    advice, agent = result["advice"], result["advice"]["agent"]
    rows = [row | {"label": _label(row, result["actions"][0]["player"])} for row in result["actions"]]
    advised = rows[0]
    who = f", with player {advised['player']} active" if advised["player"] and advice["players"] > 1 else ""
    chance = f"{percent(advised['win_rate'])} of games (95% interval {percent_range(advised['low'], advised['high'])})"
    findings = [("Advice:", f"{advised['label']}{who}. With {agent} playing on, the party wins {chance}.")]
    if advice["manner"]:
        findings.append((f"As {agent} would do it:", f"{'; '.join(advice['manner'])}."))
    findings += _rivals(advised, rows[1:], agent)
    if advice["left_out"]:
        findings.append(("Left out:", "the actions of cards dealt at random. Name them in a position to weigh them."))
    dots = [
        Dot(row["label"], row["difference"], row["difference_low"], row["difference_high"], not row["worse"])
        for row in rows[: 2 * _BRIEF]
    ]
    table = Part(
        title="The next action",
        about="All play the same game seeds. Differences are from the highest rate, in percentage points with 95% "
        "intervals. An action counts as worse only if that stands after allowing for all the others; it then plays "
        "no further.",
        columns={
            "action": lambda row: shortened(row["label"], 48),
            "wins": lambda row: percent(row["win_rate"]),
            "difference": _difference,
            "": lambda row: "advised" if row["advised"] else "worse" if row["worse"] else "",
        },
        rows=rows,
        brief=_BRIEF,
        charts=[Dots("Difference from the highest win rate", "percentage points", dots)],
    )
    return StudyReport(f"{result['title']}: the next action", findings, [table])


def _label(row: Row, usual_player: int | None) -> str:
    return str(row["description"]).removeprefix(f"player {usual_player}: ")


def _difference(row: Row) -> str:
    low, high = row["difference_low"], row["difference_high"]
    return f"{points(row['difference'])} ({points_range(low, high)})" if low < high else ""


def _rivals(advised: Row, others: list[Row], agent: str) -> list[tuple[str, str]]:
    level = [row for row in others if not row["worse"]]
    if not others:
        return [("No choice:", "it is the only action to weigh.")]
    if level:
        named = [f'"{row["label"]}"' for row in level[:_NAMED]]
        named += [counted(len(level) - _NAMED, "other")] * (len(level) > _NAMED)
        why = f"as {agent}'s own choice" if advised["own"] else "for its highest rate"
        said = [("No detectable difference", f"from {joined(named)}. It is advised {why}.")]
    else:
        said = [("It is the best.", f'The next, "{others[0]["label"]}", differs by {_difference(others[0])} points.')]
    own = [row["label"] for row in others if row["own"]]
    return said + [("Left alone,", f'{agent} would choose "{label}", which is worse.') for label in own]
