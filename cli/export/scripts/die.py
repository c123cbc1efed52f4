"""The rolling die: reads one data set or several from standard input, and prints each total."""

from ....solvers.die import total
from ....solvers.formats.die import read_data_sets
from ....solvers.formats.text import Text
from .streams import print_all, standard_input


def main() -> None:
    data_sets = read_data_sets(Text(standard_input(), "<stdin>"))
    print_all(total(each.operations()) for each in data_sets)
