"""The command line: one module a command. It holds no rule of any puzzle."""
