"""lit's settings. The build folder's lit.site.cfg.py names the folders and loads this file."""

import os
import shlex

import lit.formats

config.name = "Yoke"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test", ".trace"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.yk_build_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.yk_build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)
# The checkout's path may hold spaces.
config.substitutions += [(rf'(?<!")%{name}\b', f'"%{name}"') for name in "sSt"]
compare = os.path.join(config.test_source_root, "e2e", "Inputs", "compare.py")
arguments = '"%t" "%s"'
if sanitiser := lit_config.params.get("sanitiser"):
    runtime = os.path.join(config.yk_build_dir, "lib", sanitiser)
    arguments = f'"%t.{sanitiser}" "%s" --sanitised {shlex.quote(runtime)}'
config.substitutions.append(("%compare", f"python3 {shlex.quote(compare)} {arguments}"))
