"""An import-linter contract that its built-in ones cannot state: a list of what is allowed."""

import sys

from importlinter import Contract, ContractCheck, fields, output


class StandardLibraryOnly(Contract):
    """`package` imports nothing but itself, the standard library and `besides`."""

    package = fields.StringField()
    besides = fields.StringField(required=False)

    def check(self, graph, verbose):
        def family(package):
            return {package} | graph.find_descendants(package) if package else set()

        allowed = family(self.package) | family(self.besides) | sys.stdlib_module_names
        strays = [
            f"{module} imports {imported}"
            for module in sorted(family(self.package))
            for imported in sorted(graph.find_modules_directly_imported_by(module) - allowed)
        ]
        return ContractCheck(kept=not strays, metadata={"strays": strays})

    def render_broken_contract(self, check):
        for stray in check.metadata["strays"]:
            output.print_error(stray)
