"""Judges native builds: digests of what each function gives here, against -O0 under QEMU."""

import tempfile
from pathlib import Path

from svetools.emulator import VECTOR_BITS
from svetools.process import attempt, run

from .judge import CLANG, RUNNER, Judge, Stopped, build

# Those whose every intrinsic has a meaning.
TARGETS = ["wide", "armv9", "v2", "v1", "n2", "sve", "a64fx"]
HOSTS = ["native", "x86-64-v3", "native", "x86-64"]
RUNNER_FLAGS = "-march=armv8.2-a+sve -O2 -fno-builtin -fno-strict-aliasing -DDIGESTS".split()


class NativeJudge(Judge):
    def __init__(self, work, emulator, driver):
        self.work, self.emulator, self.driver = work, emulator, driver
        self.runner = work / "runner.o"
        scalar = "-fno-vectorize", "-fno-slp-vectorize"
        run(*CLANG, *RUNNER_FLAGS, *scalar, "-c", RUNNER, "-o", self.runner)

    def native_runner(self, flags):
        made = self.work / f"runner{''.join(flags)}.o"
        if not made.exists():
            run(self.driver, *flags, *RUNNER_FLAGS, "-c", RUNNER, "-o", made)
        return made

    def verdicts(self, source, count, setup, fired=None):
        """The input seed picks the host, and the length unless the batch has only one."""
        lengths = setup.lengths if len(setup.lengths) == 1 else VECTOR_BITS
        bits, host = lengths[setup.input_seed % len(lengths)], HOSTS[setup.input_seed % len(HOSTS)]
        flags = f"--svefold-native={bits}", f"--svefold-native-cpu={host}"
        with tempfile.TemporaryDirectory(dir=self.work) as name:
            folder = Path(name)
            want, got = folder / "want", folder / "got"
            given = [w for w in self.write(folder, source) if w != "-c"] + ["-DTABLE=got", "-w"]
            linking = "-static", "-fuse-ld=lld", self.runner
            build(count, *given, *setup.shared, *linking, "-o", want, kind="invalid")
            given += [*setup.words(), "-fverify-intermediate-code", self.native_runner(flags)]
            done = attempt(30 + count, self.driver, *flags, *given, "-o", got)
            if done.returncode:
                raise Stopped("crash", f"{' '.join(flags)}\n{done.stdout}")
            wanted = run(*self.emulator.command(bits), want, setup.input_seed).splitlines()
            done = attempt(60 + count, got, setup.input_seed)
        if done.returncode or len(done.stdout.splitlines()) != len(wanted):
            raise Stopped("wrong", f"the runner died with {' '.join(flags)}")
        return {
            int(right.split()[0]): ("invalid" if "invalid" in right else "wrong", " ".join(flags))
            for right, line in zip(wanted, done.stdout.splitlines())
            if line != right or "invalid" in right
        }
