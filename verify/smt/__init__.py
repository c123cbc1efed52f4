"""A symbolic interpreter of Python, and the prover that asks Z3. See docs/proofs.md.

Each group of files uses only those above it, and is best read in this order.

- Logic: `formulas.py` builds terms, and `prover.py` and `second_opinion.py` decide a claim's.
- Paths: `source.py` holds the code, and `paths.py` runs it once for each way through it.
- Values: `values.py` and `sequences.py` have the stand-ins for unknown ones, `operations.py` the
  operators, `objects.py` the program's functions and classes, and `memory.py` snapshots of them.
- Builtins: `console.py`, `containers.py`, `generators.py` and `library.py`.
- The interpreter is one class in three layers: `expressions.py`, `statements.py`, `executor.py`.
- What is proved: `subject.py` makes one call stand for all calls, with `live.py` for what Python
  has loaded and `main_block.py`. `invariants.py` cuts loops whose invariants are given.
"""
