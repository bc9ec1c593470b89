"""Builds, seeds and runs the libFuzzer targets, for scripts/fuzz and test_fuzz.py. A target is these files:

fuzz_NAME.c     LLVMFuzzerTestOneInput(). It may call anything in src/ but main().
seeds_NAME.py   seeds(directory) yields inputs as bytes, and may work in that empty directory. RUNS is the
                length of the short run: about 3 seconds' worth. OPTIONS, if any, lists flags for libFuzzer.
fuzz_NAME.dict  Words for libFuzzer to try. Optional.
found/NAME/     Inputs that once showed a fault. Every run starts with them.
"""

import hashlib
import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import ROOT

HERE = ROOT / "tests/fuzz"
BUILD = ROOT / "build-fuzz"
NAMES = sorted(path.stem.removeprefix("fuzz_") for path in HERE.glob("fuzz_*.c"))
SETUP = [
    "-Db_sanitize=address,undefined",
    "-Db_lundef=false",
    "-Doptimization=1",
    "-Ddebug=false",
    "-Dc_args=-gline-tables-only -fsanitize=fuzzer-no-link -fno-sanitize-recover=all",
]
LIMITS = ["-timeout=20", "-rss_limit_mb=2048", "-malloc_limit_mb=1024"]


def build(names):
    """Also build/ktape and the workloads, which the seeds come from."""
    jobs = f"-j{os.cpu_count()}"
    again = ["--reconfigure"] * (BUILD / "build.ninja").exists()
    for command in (
        [ROOT / "scripts/install-packages", "build", "libraries", "test"],
        [ROOT / "scripts/build", "build", "-Dwerror=true"],
        ["make", "-s", jobs, "-C", ROOT / "tests/workloads"],
        ["env", "CC=clang", "meson", "setup", *again, BUILD, *SETUP],
        ["ninja", jobs, "-C", BUILD, "ktape"],
        ["make", jobs, "-C", HERE, f"OUT={BUILD}", *(BUILD / f"fuzz_{name}" for name in names)],
    ):
        done = subprocess.run(command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert done.returncode == 0, done.stdout


def maker(name):
    return importlib.import_module(f"fuzz.seeds_{name}")


def fuzz(name, directory, *flags, **options):
    """Adds seeds to directory/corpus and runs from there. An input that shows a fault is left beside that."""
    corpus, words, found = directory / "corpus", HERE / f"fuzz_{name}.dict", HERE / "found" / name
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        seeds = list(maker(name).seeds(Path(scratch)))
    assert seeds, f"{name} has no seeds"
    for seed in seeds:
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    command = [BUILD / f"fuzz_{name}", *LIMITS, "-close_fd_mask=3", "-print_final_stats=1"]
    command += [f"-artifact_prefix={directory}/", *[f"-dict={words}"] * words.exists()]
    command += [*getattr(maker(name), "OPTIONS", []), *flags, corpus, *[found] * found.exists()]
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {"TMPDIR": scratch, "UBSAN_OPTIONS": "print_stacktrace=1"}
        return subprocess.run(command, cwd=scratch, env=env, **options)


def main(seconds="", *names):
    if not seconds.isdigit() or not int(seconds) or set(names) - set(NAMES):
        print(f"usage: fuzz SECONDS [{'|'.join(NAMES)}]...", file=sys.stderr)
        return 2
    build(names or NAMES)
    failed = False
    for name in names or NAMES:
        directory = BUILD / "runs" / name
        directory.mkdir(parents=True, exist_ok=True)
        with open(directory / "log", "w") as log:
            status = fuzz(name, directory, f"-max_total_time={seconds}", stderr=log).returncode
        lines = (directory / "log").read_text(errors="replace").splitlines()
        last = max(
            (at for at, line in enumerate(lines) if line.startswith("#") and line[1] != "#"), default=0
        )
        print(f"== {name}", *(lines[last:] if status else lines[last : last + 1]), sep="\n", flush=True)
        failed |= status != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
