"""Immutable values. Each prints as notation that parses back to it."""
