"""What a contest accepts is accepted, in every language."""

import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, needs
from echo_suite import Echo, echoed

from puzzleproof.errors import CannotRun, InputError
from puzzleproof.verify.judge import languages
from puzzleproof.verify.judge.languages import main_class

# Each recurses further than a usual stack allows, and gives 7 only if ONLINE_JUDGE is set.
C = """#include <stdio.h>
int down(int n) { volatile char room[4096]; room[0] = 0; return n ? down(n - 1) + room[0] : 0; }
int main(void) {
#ifndef ONLINE_JUDGE
    freopen("output.txt", "w", stdout);
#endif
    volatile char large[50000000]; large[0] = 0;
    int n; scanf("%d", &n); printf("%d", n + down(10000) + large[0]);
}"""
PYTHON = """import os, sys
sys.setrecursionlimit(10**6)
def down(n): return n and down(n - 1)
print(int(input()) * int(os.environ["ONLINE_JUDGE"]) + down(100000))"""
PROGRAMS = {
    "C": ("gcc", "a b.c", C),
    "C++": ("g++", "a.c++", f"#include <bit>\nstatic_assert(std::popcount(7u) == 3);\n{C}"),
    "Java": (
        "javac",
        "not its name.JAVA",
        """/* caf\xe9
        public class Comment */ import java.util.*; public class Real {
            public static
            class Nested {}
            static volatile int[] kept;
            static int down(int n) { return n == 0 ? 0 : down(n - 1); }
            public static void main(String[] words) {
                for (int i = 0; i < 10000; i++) kept = new int[25000];
                if (System.getProperty("ONLINE_JUDGE") != null)
                    System.out.println(new Scanner(System.in).nextInt() + down(1000000));
            }
        }""",
    ),
    "Python": (sys.executable, "a.PY", PYTHON),
    "PyPy": ("pypy3", "a.pypy", PYTHON),
    "Rust": (
        "rustc",
        "a b.rs",
        """fn down(n: u32) -> u8 {
            let room = [0u8; 4096];
            if n == 0 { 0 } else { down(n - 1) + unsafe { std::ptr::read_volatile(&room) }[0] }
        }
        fn main() {
            let mut line = String::new();
            std::io::stdin().read_line(&mut line).unwrap();
            let n: u8 = line.trim().parse().unwrap();
            if cfg!(ONLINE_JUDGE) { println!("{}", n + down(5000)) }
        }""",
    ),
    "JavaScript": (
        "node",
        "a.js",
        """const down = n => n && down(n - 1);
        const n = Number(require("fs").readFileSync("/dev/stdin", "utf8"));
        console.log(n * process.env.ONLINE_JUDGE + down(300000));""",
    ),
    "Ruby": (
        "ruby",
        "a.rb",
        "def down(n) n == 0 ? 0 : down(n - 1) end\n"
        "puts gets.to_i * ENV['ONLINE_JUDGE'].to_i + down(200000)",
    ),
}


def test_every_language_is_tried_and_in_the_manual():
    assert [each.name for each in languages.load()] == list(PROGRAMS)
    manual = (ROOT / "docs/judging.md").read_text()
    assert all(language in manual for language in PROGRAMS)


@pytest.mark.parametrize(
    "language", [pytest.param(name, marks=needs(each[0])) for name, each in PROGRAMS.items()]
)
def test_a_right_program_passes_and_a_broken_one_is_named(language, write, tmp_path):
    _, name, source = PROGRAMS[language]
    path = write(name, source.encode("latin-1"))
    judged = echoed(path, memory_limit=256)
    assert (judged.verdict, judged.language) == ("AC", language), judged
    judged = echoed(write(name, "public class Real { )"))
    assert judged.verdict == "CE"
    assert str(path) in judged.stderr and "puzzleproof-" not in judged.stderr
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("suffix", "language"),
    [(".c", "C"), (".C", "C++"), (".CPP", "C++"), (".py3", "Python"), (".txt", None)],
)
def test_extensions(suffix, language, tmp_path):
    found = languages.by_extension(languages.load(), tmp_path / f"a{suffix}")
    assert (found and found.name) == language


@needs("g++")
def test_an_older_standard_is_used_if_the_program_needs_it(write):
    source = '#include <stdio.h>\nint main() { int requires = 7; printf("%d", requires); }'
    assert echoed(write("a.txt", source), language="cpp").verdict == "AC"


@needs("g++")
def test_an_older_compiler_gets_the_newest_standard_that_it_has(write, tmp_path, monkeypatch):
    old = f'case "$*" in *++23*) echo no such flag; exit 1;; esac; exec {shutil.which("g++")} "$@"'
    write("g++", f"#!/bin/sh\n{old}").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    source = '#include <stdio.h>\nint main() { printf("%ld", __cplusplus); }'
    assert echoed(write("a.cpp", source)).counterexample.got == "202002"
    assert "a.cpp:1:1: error" in echoed(write("a.cpp", "x y;")).stderr


@needs("javac")
def test_the_shorter_forms_of_main_count_from_java_25(write, tmp_path):
    source = """class A { Runnable main; long n = 1L << 40; void run() { new Short().main(); } }
        class B { private void main() {} }
        class C { void main(int n) {} }
        class Short { void main() {} }"""
    subprocess.run(["javac", "-d", tmp_path, write("A.java", source)], check=True)
    for version, started in (61, None), (69, "Short"):
        for file in tmp_path.glob("*.class"):
            compiled = file.read_bytes()
            file.write_bytes(compiled[:6] + version.to_bytes(2) + compiled[8:])
        assert main_class(tmp_path, "A") == started


@needs("javac")
def test_a_java_25_program_runs_or_is_told_that_the_jdk_is_older(write):
    judged = echoed(write("a-1.java", "void main() { IO.println(IO.readln()); }"))
    assert judged.verdict == "AC" or "Java 25" in judged.hints[0]


@needs("javac")
def test_a_full_java_heap_is_over_the_memory_limit(write):
    source = "class A { public static void main(String[] a) { int[] b = new int[90000000]; } }"
    assert echoed(write("A.java", source), memory_limit=128).verdict == "MLE"


@pytest.mark.parametrize(
    "source",
    [
        "import mmap; print(int(mmap.mmap(0, 0, access=mmap.ACCESS_READ).read()))",
        "import os; print(int(os.read(0, os.fstat(0).st_size)))",
        r"print('\n\n \t7\r\n\n')",
    ],
)
def test_input_is_a_file_and_output_is_tokens(source, write):
    assert echoed(write("a.py", source)).verdict == "AC"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells which pages are shared")
@pytest.mark.parametrize(("own", "verdict"), [(0, "AC"), (60, "MLE")])
def test_pages_that_are_shared_count_once(own, verdict, write):
    source = f"""import os, time
shared = b"x" * (60 << 20)
for _ in range(3):
    if not os.fork():
        own = b"y" * ({own} << 20)
        time.sleep({15 if own else 0.5})
        os._exit(0)
for _ in range(3): os.wait()
print(7)"""
    assert echoed(write("a.py", source), memory_limit=128).verdict == verdict


def test_a_limit_larger_than_the_machine_leaves_room_for_threads(write):
    source = "import threading; threading.Thread(target=print, args=[7]).start()"
    assert echoed(write("a.py", source), memory_limit=2**30).verdict == "AC"


def test_a_source_runs_in_a_scratch_folder_and_a_command_here(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mine, _ = write("output.txt", "mine"), write("helper.py", "SEVEN = 7")
    write("a.py", "import helper; open('output.txt', 'w'); print(helper.SEVEN)")
    assert (echoed("a.py").verdict, mine.read_text()) == ("AC", "mine")
    assert (echoed([sys.executable, "a.py"]).verdict, mine.read_text()) == ("AC", "")


@pytest.mark.parametrize("output_file", [None, "out"])
def test_a_long_right_answer_is_not_too_much_output(output_file):
    command = ["sh", "-c", "cat >out" if output_file else "cat"]

    assert echoed(command, Echo(("7 " * 800_000,), None, output_file)).verdict == "AC"


def test_a_user_adds_and_changes_languages(write):
    table = write(
        "own.toml",
        """[Shell]
        extensions = [".sh"]
        run = "sh -c 'sh $0 | tr 1 ${DIGIT}' {source}"
        environment = { DIGIT = "7" }
        [python]
        extensions = [".snake"]""",
    )
    for name, source, language in ("a.sh", "echo 1", "Shell"), ("a.snake", "print(7)", "Python"):
        judged = echoed(write(name, source), languages=table)
        assert (judged.verdict, judged.language) == ("AC", language)
    with pytest.raises(CannotRun, match="'cobol', expected one of Shell, Python, C,"):
        echoed(write("a.sh", ""), languages=table, language="cobol")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("[Go]\nrun = = 1", 2, "expected TOML"),
        (b"\xff", None, "UTF-8"),
        ("run = 'x'", 1, "expected a [language]"),
        ("\n[Go]\nbuild = 'go'", 2, "no `run`"),
        ("[A]\nrun = 'a'\n[Go]\nrun = 3", 4, "expected a text"),
        ("[Go]\nrnu = 'x'", 2, "expected one of extensions"),
        ("[Go]\nrun = 'go {sorce}'", 2, "{sorce}"),
        ("[Go]\nrun = 'go \"'", 2, "no closing quotation"),
        ("[Go]\nrun = 'go'\nextensions = ['go']", 3, '[".go"]'),
        ("[Go]\nrun = 'go'\nenvironment = { A = 1 }", 3, "expected a text"),
    ],
)
def test_a_bad_table(text, line, cause, write):
    with pytest.raises(InputError) as caught:
        languages.load(write("own.toml", text))
    assert caught.value.line == line and cause in caught.value.cause
