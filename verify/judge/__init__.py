"""Test other people's programs against the models."""
