"""The one error that users see."""


class InputError(Exception):
    """Something that a user gave us cannot be used. The message says why, in one line."""


class TooLargeError(InputError):
    """The input is past a stated limit."""


class NotFoundError(InputError):
    """The model, picture or data set that was asked for is not here."""
