"""The words of an alert. Each gives its own time, since it may have waited for the network."""

from datetime import datetime

from console.alerts.alarms import End, Start
from console.alerts.courier import Message
from console.alerts.faults import WORDS


def message_of(change: Start | End, tower: str) -> Message:
    headline, body = _words(change)
    is_bad_news = isinstance(change, Start)
    return Message(f"{tower}: {headline}", body, "failure" if is_bad_news else "success")


def in_one_line(change: Start | End) -> str:
    return ". ".join(_words(change))


def trial_message(tower: str) -> Message:
    return Message(f"{tower}: Test", "Alerts from this tower arrive here.", "info")


def _words(change: Start | End) -> tuple[str, str]:
    if isinstance(change, Start):
        headline = WORDS[change.fault][0]
        cause = change.cause.removeprefix(f"{headline}. ")
        return headline, f"Since {_local(change.since)}. {cause}".strip()
    start = change.start
    span = f"from {_local(start.since)} to {_local(change.until)}"
    return WORDS[start.fault][1], f"The fault lasted {span}."


def _local(moment: float) -> str:
    return datetime.fromtimestamp(moment).astimezone().strftime("%Y-%m-%d %H:%M %Z")
