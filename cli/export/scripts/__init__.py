"""The entry points of exported files. They, and all that they use, must run on Python 3.9."""
