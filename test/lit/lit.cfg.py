# lit defines `config`.
# flake8: noqa: F821
import os
import shlex

import lit.formats

config.name = "SVEFold"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test", "lit")
config.environment["SVEFOLD_BUILD"] = config.build_dir
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_bin, os.environ["PATH"]]
)

plugin = shlex.quote(os.path.join(config.build_dir, "lib", "SVEFold.so"))
stock = "clang --target=aarch64-linux-gnu -march=armv9-a"
config.substitutions += [
    ("%plugin", plugin),
    ("%root", shlex.quote(config.source_dir)),
    ("%stock", stock),
    ("%clang", f"{stock} -fpass-plugin={plugin} -fverify-intermediate-code"),
    ("%opt", f"opt -load-pass-plugin={plugin} -verify-each"),
]
config.substitutions += [
    ("%build", shlex.quote(config.build_dir)),
    ("%emulate", "qemu-aarch64 -L /usr/aarch64-linux-gnu"),
]
if lit_config.params.get("long"):
    config.available_features.add("long")
