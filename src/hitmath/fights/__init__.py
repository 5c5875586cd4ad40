"""Saved fights.

`request` runs each action in one `store` transaction. The action works on a `table`, a copy of the fight's `state`,
and leaves an entry in the log. `view` is the answer.
"""
