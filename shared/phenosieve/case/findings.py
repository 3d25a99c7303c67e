"""Collects a case's problems, so that the user hears of them all at once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from phenosieve.errors import InputError

PROBLEMS_SHOWN = 30
_QUOTED_LENGTH = 80


@dataclass
class Findings:
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)  # those of the request that have a problem

    @contextmanager
    def about(self, request_field: str) -> Iterator[None]:
        """Notes an `InputError` from the block as that field's, and goes on after the block."""
        try:
            yield
        except InputError as error:
            self.problems.extend(error.problems)
            self.fields.append(error.field or request_field)

    def refuse(self, request_field: str, problem: str) -> None:
        self.problems.append(problem)
        self.fields.append(request_field)

    @property
    def has_room(self) -> bool:
        """Whether a further problem would be shown, and so is worth a slow search for suggestions."""
        return len(self.problems) < PROBLEMS_SHOWN

    def raise_problems(self) -> None:
        if self.problems:
            raise refusal(self.problems, self.fields[0])


def refusal(problems: Sequence[str], request_field: str | None = None) -> InputError:
    problems = list(dict.fromkeys(problems))
    hidden = len(problems) - PROBLEMS_SHOWN
    more = [f"There are {hidden:,} more problems."] if hidden > 0 else []
    return InputError(*problems[:PROBLEMS_SHOWN], *more, field=request_field)


def quoted(text: str) -> str:
    """The user's text in a message: short, and with no control characters."""
    return repr(text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}...")


def listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def did_you_mean(suggestions: Iterable[str]) -> str:
    text = " or ".join(suggestions)
    return f" Did you mean {text}?" if text else ""


def near_names(name: str, names: Iterable[str], cutoff: float = 0.7) -> list[str]:
    from difflib import get_close_matches

    spelled = {known.casefold(): known for known in names}
    return [spelled[key] for key in get_close_matches(name[:_QUOTED_LENGTH].casefold(), spelled, 3, cutoff)]
