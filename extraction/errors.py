"""The one error that bad input raises."""


class InputError(Exception):
    """Input that cannot be used. The message is one line for the user, naming the source and the cause."""

    def __init__(self, source: str, cause: str, line: int | None = None) -> None:
        super().__init__(source, cause, line)
        self.source, self.cause, self.line = source, cause, line

    def __str__(self) -> str:
        where = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{where}: {self.cause}"
