"""The rules, each written once. Rolled hits, exact odds and fights all run on these.

Nothing here rolls a die, reads a file or asks which edition it is running.
"""
