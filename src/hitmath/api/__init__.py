"""The public functions. They turn names and text into values, and call the engine."""
