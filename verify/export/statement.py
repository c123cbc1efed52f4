"""A problem's statement: ours, written once in Markdown and set in TeX or HTML, or the setter's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from ...errors import InputError, printable, quoted
from ..rules.whole_input import whole_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MARKUP = {
    "paragraph_close": "\n\n",
    "heading_open": "\\section*{",
    "heading_close": "}\n\n",
    "bullet_list_open": "\\begin{itemize}\n",
    "bullet_list_close": "\\end{itemize}\n\n",
    "ordered_list_open": "\\begin{itemize}\n",
    "ordered_list_close": "\\end{itemize}\n\n",
    "em_open": "\\emph{",
    "em_close": "}",
    "strong_open": "\\textbf{",
    "strong_close": "}",
    "blockquote_open": "\\begin{quote}\n",
    "blockquote_close": "\\end{quote}\n\n",
    "softbreak": "\n",
}
# The other parts of Markdown that `_tex` can set. A setter's file may have no further ones.
_ALSO_SET = {
    *("inline", "text", "code_inline", "code_block", "fence", "hardbreak", "paragraph_open"),
    *("list_item_open", "list_item_close", "math_inline", "math_inline_double", "math_block"),
}
_SYMBOLS = {
    "≤": "\\le", "≥": "\\ge", "≠": "\\ne", "≈": "\\approx", "∈": "\\in", "∞": "\\infty",
    "·": "\\cdot", "\u00d7": "\\times", "\u2212": "-", "⊕": "\\oplus", "→": "\\to", "←": "\\gets",
    "\u03b1": "\\alpha", "β": "\\beta", "δ": "\\delta", "ε": "\\varepsilon", "θ": "\\theta",
    "λ": "\\lambda", "μ": "\\mu", "π": "\\pi", "φ": "\\varphi", "Δ": "\\Delta", "Σ": "\\Sigma",
}  # fmt: skip
_NAMED = {
    "\\": "backslash", "^": "asciicircum", "~": "asciitilde", "`": "asciigrave",
    "<": "less", ">": "greater", "|": "bar",
}  # fmt: skip
_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {char: f"\\text{name}{{}}" for char, name in _NAMED.items()}
    | {char: f"\\({symbol}\\)" for char, symbol in _SYMBOLS.items()}
)


class Statement(NamedTuple):
    """A statement that puzzleproof writes."""

    title: str
    body: str  # paragraphs, headings, lists, *emphasis* and `code`
    story: str = ""  # a user's, set first; only its paragraphs, lists, `code` and indents count

    def html(self) -> str:
        from markdown_it import MarkdownIt

        markdown = MarkdownIt()
        return str(markdown.renderer.render(self._tokens(), markdown.options, {}))

    def tex(self) -> str:
        return "".join(_tex(self._tokens())).rstrip() + "\n"

    def beyond_latin(self) -> str:
        """Return the characters that the contest tools' TeX fonts may lack."""
        usual = "\0-\u017f\u2013\u2014\u2018\u2019\u201c\u201d\u2026"
        return "".join(dict.fromkeys(re.findall(f"[^{usual}]", self.title + self.tex())))

    def _tokens(self) -> list[Token]:
        from markdown_it import MarkdownIt

        markdown = MarkdownIt("zero").enable(["list", "code", "fence", "backticks", "newline"])
        story = markdown.parse("\n".join(map(_visible, self.story.expandtabs().split("\n"))))
        return story + markdown.enable(["heading", "emphasis"]).parse(self.body)


class SettersStatement(NamedTuple):
    """The file that `--statement` names, in TeX or in Markdown."""

    path: str
    title: str
    text: str  # without its title

    @classmethod
    def read(cls, path: str, default_title: str) -> SettersStatement:
        """Read the file. Its title is its `\\problemname`, or in Markdown its opening heading."""
        if not path.lower().endswith((".tex", ".md")):
            raise InputError(path, None, "found another kind of file, expected NAME.tex or NAME.md")
        text = whole_text(path) + "\n"
        if not text.strip():
            raise InputError(path, 1, "found nothing, expected a statement")
        if not path.lower().endswith(".tex"):
            heading = re.match(r"\s*# +(.*\S)", text)
            if not heading:
                return cls(path, default_title, text)
            return cls(path, heading[1], "\n" * heading[0].count("\n") + text[heading.end() :])
        if whole := re.search(r"(?m)^[^%\n]*\\documentclass", text):
            cause = "found a whole document, expected only what stands inside one"
            raise InputError(path, text.count("\n", 0, whole.start()) + 1, cause)
        name = re.search(r"(?m)^[^%\n]*\\problemname\{(.*)\}", text)
        return cls(path, name[1] if name else default_title, text)

    @property
    def is_tex(self) -> bool:
        return self.path.lower().endswith(".tex")

    def tex(self) -> str:
        """Return the TeX as it is, or else the Markdown set in TeX, with its formulas as typed."""
        if self.is_tex:
            return self.text
        tokens = self._markdown().parse(self.text)
        line = 1
        for block in tokens:
            line = block.map[0] + 1 if block.map else line
            for token in block, *(block.children or ()):
                if token.type not in _MARKUP and token.type not in _ALSO_SET:
                    what = quoted(token.type.removesuffix("_open"))
                    advice = "give it in TeX, or use --package 2025-09, which takes Markdown"
                    raise InputError(
                        self.path, line, f"found {what}, which is not set in TeX: {advice}"
                    )
        return "".join(_tex(tokens)).rstrip() + "\n"

    def html(self) -> str:
        """Set the Markdown. Formulas keep their dollar signs, for a page that can set them."""
        return str(self._markdown().render(self.text))

    def _markdown(self) -> MarkdownIt:
        from markdown_it import MarkdownIt
        from mdit_py_plugins.dollarmath import dollarmath_plugin

        def formula(text: str, options: Mapping[str, object]) -> str:
            return escape(f"$${text}$$" if options["display_mode"] else f"${text}$")

        markdown = MarkdownIt().enable("table")
        return markdown.use(dollarmath_plugin, double_inline=True, renderer=formula)


def code(value: object) -> str:
    """Write a user's text as Markdown that shows it as it is."""
    text = printable(str(value))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if text.strip() else "an empty line"


def some(values: Sequence[object], most: int = 12, show: Callable[[Any], str] = code) -> str:
    """List values for a sentence: all of them, or five from start to end if there are many."""
    if len(values) > most:
        return ", ".join(show(values[(len(values) - 1) * n // 4]) for n in range(5))
    return ", ".join(map(show, values))


def tex_text(text: str) -> str:
    """Escape a text for TeX, and keep it from joining pairs such as `--` into one character."""
    return re.sub(r"([-',])(?=\1)", r"\1{}", text.translate(_ESCAPES))


def _visible(line: str) -> str:
    """Escape what is not printable, but for the joiners and marks that some languages need."""
    return "".join(
        char if char in "\xa0\u200c\u200d\u200e\u200f" else printable(char) for char in line
    )


def _typewriter(text: str) -> str:
    return "\\texttt{" + re.sub(r"^ | (?= )", "~", tex_text(text)) + "}"


def _tex(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        match token.type:
            case "inline":
                yield from _tex(token.children or ())
            case "text":
                yield tex_text(token.content)
            case "code_inline":
                yield _typewriter(token.content)
            case "code_block" | "fence":
                lines = (_typewriter(line or " ") for line in token.content.splitlines())
                yield (
                    "\\begin{quote}\n\\mbox{}" + "\\\\\n\\mbox{}".join(lines) + "\n\\end{quote}\n\n"
                )
            case "math_inline":
                yield f"\\({token.content}\\)"
            case "math_block" | "math_inline_double":
                yield f"\\[{token.content}\\]\n"
            case "list_item_open":
                yield f"\\item[{token.info}.] " if token.info else "\\item{} "
            case other:
                yield "\n" if other == "hardbreak" else _MARKUP.get(other, "")
