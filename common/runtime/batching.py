"""Let the calls that a thread has in hand share their round trips.

Each call is ordinary code, run in a greenlet. When it reaches a `batched` function, the thread turns to the next. Once
all of them have asked or ended, the function is called once for them all, and they go on with their answers.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from threading import local
from typing import Any, TypeVar

from greenlet import getcurrent, greenlet

from common.db import database

Question = TypeVar("Question")
Answer = TypeVar("Answer")
Many = Callable[[Sequence[Question]], Sequence[Answer]]


class _Runner(greenlet):
    """Does one call after another, since making a greenlet costs a tenth of a move."""

    def run(self, work: Callable[[], None] | None) -> None:
        while work:
            work()
            work = None
            _spare.runners.append(self)
            work = self.parent.switch(None)


class _Spare(local):
    def __init__(self) -> None:
        self.runners: list[_Runner] = []


_spare = _Spare()


def batched(answer_many: Many[Question, Answer]) -> Callable[[Question], Answer]:
    """Make a function of many questions into one of a single question.

    If it fails, other than by an outage, it must have changed nothing: each question is then asked alone.
    """

    @wraps(answer_many)
    def ask(question: Question) -> Answer:
        # The calls share a connection, so one that is in a transaction cannot make way for another.
        if isinstance(call := getcurrent(), _Runner) and call.parent and not database.current().in_atomic_block:
            return call.parent.switch(answer_many, question)
        return answer_many([question])[0]

    return ask


def run(calls: Iterable[Callable[[], None]]) -> None:
    """The calls must not raise."""
    asked: dict[Many[Any, Any], list[tuple[greenlet, Any]]] = {}

    def note(call: greenlet, asking: Any) -> None:
        if asking:
            asked.setdefault(asking[0], []).append((call, asking[1]))

    for work in calls:
        note(call := _spare.runners.pop() if _spare.runners else _Runner(), call.switch(work))
    while asked:
        askers = asked.pop(answer_many := next(iter(asked)))
        for (call, _), (answer, error) in zip(askers, _answer(answer_many, [ask for _, ask in askers]), strict=True):
            note(call, call.throw(error) if error else call.switch(answer))


def _answer(answer_many: Many[Any, Any], questions: list[Any]) -> list[tuple[Any, Exception | None]]:
    try:
        return [(answer, None) for answer in answer_many(questions)]
    except Exception as error:
        # After an outage nobody knows whether it was stored, so it must not be tried again.
        if len(questions) == 1 or isinstance(error, database.OUTAGES):
            return [(None, error)] * len(questions)
    return [_answer(answer_many, [question])[0] for question in questions]
