"""The one error that users can mend themselves."""


class InputError(Exception):
    """Bad input: shown as it is, never retried, and exit status 2 on the command line."""

    def __init__(self, *problems: str, field: str | None = None) -> None:
        super().__init__(*problems)
        self.problems = problems
        self.field = field

    def __str__(self) -> str:
        return "\n".join(self.problems)
