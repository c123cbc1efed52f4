"""Prove that a solver of a machine is right for every input, and run it for real as well.

A solver is a function or a whole program. Read the files in this order.

- What is checked: `task.py` says what a solver must do. `solver.py` tries the proof, and then looks
  for a failing input.
- The proof: `induction.py` has the interpreter in `verify/smt` run the solver, and cuts each loop
  with the states of `invariant.py`. `guesses.py` suggests their form, and need not be trusted.
- The model of the texts, which is trusted: `unknown_input.py` says what a well-formed input is and
  what a program reads, and `unknown_output.py` what it gathers and prints.
- Whole programs: `whole_program.py` proves and runs one. `forking.py` and `for_judge.py` are the
  scripts of its runs, and of `judge --prove` and `grade --prove`.
"""
