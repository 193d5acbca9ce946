#!/usr/bin/env python3
"""Builds the tutorial's interpreter outside the checkout, in each way of docs/installing.md."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "examples/tutorial"))
import step  # noqa: E402

PROGRAM = """label next  get i push 100000 less unless done
get sum get i add set sum  get i push 1 add set i  jump next  label done  get sum print"""
PROJECT = "cmake_minimum_required(VERSION 3.25)\nproject(Vm C)\nadd_executable(vm vm.c)\n"
FIND_PACKAGE = PROJECT + """find_package(Yoke 0.1 REQUIRED)
target_link_libraries(vm PRIVATE Yoke::Jit)
add_executable(static-vm vm.c)
target_link_libraries(static-vm PRIVATE Yoke::StaticJit)
"""


class Install(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["cmake", "--install", BUILD, "--prefix", scratch / "first"], check=True,
                       stdout=subprocess.DEVNULL)
        cls.prefix = (scratch / "first").rename(scratch / "moved here")

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="my vm ")))
        self.write("vm.c", step.source_after(len(step.steps())))
        self.write("sum.vm", PROGRAM)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def shell(self, command, status=0):
        settings = {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}", "PREFIX": str(self.prefix),
                    "BUILD": str(BUILD), "ROOT": str(ROOT)}
        result = subprocess.run(["bash", "-ec", command], cwd=self.folder, text=True,
                                env=os.environ | settings, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def assert_traces(self, program):
        printed = self.shell(f"YKD_SERIALISE_COMPILATION=1 YKD_LOG_STATS=stats {program} sum.vm")
        self.assertEqual(printed, "4999950000\n")
        self.assertGreater(json.loads((self.folder / "stats").read_text())["trace_executions"], 0)

    def assert_static(self, program):
        self.assert_traces(program)
        self.assertNotRegex(self.shell(f"ldd {program}"), "libyk|LLVM")

    def test_make(self):
        self.shell("make CC=yk-cc vm")
        self.assert_traces("./vm")
        self.assertIn(str(self.prefix), self.shell("ldd vm"))

    def test_report(self):
        self.assertIn("trace 0 at vm.c:", self.shell(
            "yk-cc vm.c -o vm; YKD_SERIALISE_COMPILATION=1 yk-report -- ./vm sum.vm"))

    def test_autoconf(self):
        self.write("configure.ac", "AC_INIT([vm], [1])\nAC_PROG_CC\n"
                   "AC_CHECK_HEADER([yk.h], [], [AC_MSG_ERROR([no yk.h])])\n"
                   "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n")
        self.write("Makefile.in", "CC = @CC@\nCFLAGS = @CFLAGS@\nvm: vm.o\n")
        self.shell("autoconf; ./configure CC=yk-cc; make")
        self.assert_traces("./vm")

    def test_cmake(self):
        self.write("CMakeLists.txt", PROJECT)
        self.shell("CC=yk-cc cmake -B out; cmake --build out")
        self.assert_traces("out/vm")

    def test_meson(self):
        self.write("meson.build", "project('vm', 'c')\nexecutable('vm', 'vm.c')\n")
        self.shell("CC=yk-cc meson setup out; ninja -C out")
        self.assert_traces("out/vm")

    def test_pkg_config(self):
        self.write("Makefile",
                   "vm:\n\tclang-22 vm.c -o vm $(shell pkg-config --cflags --libs yoke)")
        self.shell('PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig" make')
        self.assert_traces("./vm")

    def test_static_runtime(self):
        self.shell('yk-cc -Werror -static-libyk -c vm.c; yk-cc vm.o -static-libyk -o "a vm"')
        self.assert_static('"./a vm"')

    def test_find_package(self):
        self.write("CMakeLists.txt", FIND_PACKAGE)
        self.shell('CC=clang-22 cmake -B out -DCMAKE_PREFIX_PATH="$PREFIX"; cmake --build out')
        self.assert_traces("out/vm")
        self.assert_static("out/static-vm")
        self.assertIn("Yoke needs clang 22",
                      self.shell('CC=gcc cmake -B gcc -DCMAKE_PREFIX_PATH="$PREFIX"', status=1))

    def test_debian_package(self):
        self.shell('cpack --config "$BUILD/CPackConfig.cmake" -B .; dpkg-deb -x yoke_*.deb root')
        depends = self.shell("dpkg-deb --field yoke_*.deb Depends")
        for package in "clang-22", "libzydis", "libc6":
            self.assertIn(package, depends)
        self.shell("root/usr/bin/yk-cc vm.c -o vm")
        self.assert_traces("./vm")

    # Building Yoke again would take minutes, so the last commands run on the libraries at hand.
    def test_fetch_content(self):
        shutil.copytree(ROOT, self.folder / "yoke",
                        ignore=shutil.ignore_patterns(".git", "build", "build-*", "test"))
        self.write("CMakeLists.txt", PROJECT + """include(FetchContent)
FetchContent_Declare(Yoke GIT_REPOSITORY "file://${CMAKE_SOURCE_DIR}/yoke" GIT_TAG main)
FetchContent_MakeAvailable(Yoke)
target_link_libraries(vm PRIVATE Yoke::Jit)
""")
        self.shell("""git -C yoke init -b main; git -C yoke add .
            git -C yoke -c user.name=Test -c user.email=test@example.invalid commit -m Yoke
            CC=clang-22 CXX=clang++-22 cmake -G Ninja -B out""")
        self.assertNotRegex(self.shell("ninja -C out -t targets all"), "yk-lua|yk-toy")
        last = []
        for target, library in ("CMakeFiles/vm.dir/vm.c.o", "yk-pass.so"), ("vm", "libyk.so"):
            *earlier, command = self.shell(f"ninja -C out -t commands {target}").splitlines()
            self.assertIn(f"-o _deps/yoke-build/lib/{library}", "".join(earlier))
            shutil.copy(BUILD / "lib" / library, self.folder / "out/_deps/yoke-build/lib")
            last.append(command)
        self.shell("cd out; mkdir -p CMakeFiles/vm.dir\n" + "\n".join(last))
        self.assert_traces("out/vm")


if __name__ == "__main__":
    BUILD = Path(sys.argv.pop(1)).resolve()
    unittest.main()
