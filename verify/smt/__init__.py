"""The translator from Python to formulas, and the prover that asks Z3. See docs/proofs.md."""
