"""The encodings, and in `prover.py` the one place that runs Z3 and reads its answer."""
