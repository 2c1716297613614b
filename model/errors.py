"""The one error that users see."""


class InputError(Exception):
    """Something that a user gave us cannot be used. The message says why, in one line."""

    def __init__(self, message: str, *, public: str | None = None) -> None:
        super().__init__(message)
        # What a server may tell its visitors, where the message names its files.
        self.public = public or message


class TooLargeError(InputError):
    """The input is past a stated limit."""


class NotFoundError(InputError):
    """The model, picture or data set that was asked for is not here."""
