"""Builds a test with plain clang and with yk-cc, and compares them in each mode of the JIT.

The programs are left in FOLDER/plain-O2, FOLDER/jit-O2 and FOLDER/jit-O0, each named `test`.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

INPUTS = Path(__file__).resolve().parent
sys.path.append(str(INPUTS.parents[1] / "support"))
import jit_modes  # noqa: E402


def build(options, name, compiler):
    """Gives a function that runs the program."""
    folder = options.folder / name
    folder.mkdir(parents=True)

    def compile_to(output, *arguments):
        subprocess.run([*compiler, f"-I{INPUTS}", "-Wall", "-Werror", "-Qunused-arguments",
                        *options.flags, options.source, "-o", output, *arguments],
                       cwd=folder, check=True)

    inputs = []
    if options.library in ("object", "archive"):
        compile_to("library.o", "-DLIBRARY", "-c")
        inputs = ["library.o"]
    elif options.library:
        compile_to("library.so", "-DLIBRARY", "-fPIC", "-shared")
    if options.library == "archive":
        subprocess.run(["ar", "rcs", "library.a", "library.o"], cwd=folder, check=True)
        inputs = ["library.a"]
    elif options.library == "shared":
        inputs = ["./library.so"]
    runtime = {}
    if options.sanitised and name.startswith("jit"):
        # The program brings the sanitiser's library, but only the runtime is instrumented.
        compile_to("test.o", "-c")
        subprocess.run([*compiler, f"-fsanitize={options.sanitised.name}",
                        "-fsanitize-link-c++-runtime", "test.o", *inputs, "-lm", "-lstdc++",
                        "-o", "test"], cwd=folder, check=True)
        runtime = {"LD_LIBRARY_PATH": str(options.sanitised)}
    else:
        compile_to("test", *inputs, "-lm")
    return lambda settings: jit_modes.run(["./test"], settings | runtime, timeout=15, cwd=folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument("source", type=Path)
    parser.add_argument("--also-O0", action="store_true")
    parser.add_argument("--status", type=int, default=0, help="the program's exit status")
    parser.add_argument("--library", choices=["object", "archive", "shared", "module"],
                        help="compile the source again with -DLIBRARY; a module is not linked in")
    parser.add_argument("--sanitised", type=Path, metavar="DIR",
                        help="use the runtime in this folder, which is named after its sanitiser")
    options, flags = parser.parse_known_args()
    options.flags = flags

    is_cpp = options.source.suffix == ".cpp"
    plain = ["clang++" if is_cpp else "clang", f"-I{INPUTS.parents[2]}/runtime/include", "-O2"]
    shutil.rmtree(options.folder, ignore_errors=True)
    run_plain = build(options, "plain-O2", plain)
    results = []
    for level in ["-O2", "-O0"] if options.also_O0 else ["-O2"]:
        run_with_jit = build(options, f"jit{level}", ["yk-c++" if is_cpp else "yk-cc", level])
        results.append(jit_modes.agrees(level, run_plain, run_with_jit, status=options.status))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
