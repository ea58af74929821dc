"""The ways in which a translation ends early."""


class ExportError(Exception):
    """The scene cannot be translated. The message is for the user."""


class Cancelled(Exception):
    """The user has asked to stop."""
