"""The refusals that a caller of a fight may want to tell apart."""

from hitmath.errors import HitmathError


class ConflictError(HitmathError):
    """The fight changed after the caller last saw it, or an idempotency key was used for something else."""


class StorageError(HitmathError):
    """The file of fights is newer, damaged, busy or out of reach."""


class MootError(HitmathError):
    """There is nothing left for the action to do."""


class UnansweredError(HitmathError):
    """A prompt has to be answered first."""
