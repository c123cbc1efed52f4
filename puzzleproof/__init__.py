"""Three contest puzzles, each with a formal model and a solver verified against it."""

__version__ = "0.1.0"
