"""The rules, literally: pure, slow and on the standard library alone."""

# The registry. Wherever puzzles differ, a folder holds one module of each of these names.
PUZZLES = ("die", "robot", "snakes")
