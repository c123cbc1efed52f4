"""The fast answers: pure cores, the readers of their input, and the programs that join them."""
