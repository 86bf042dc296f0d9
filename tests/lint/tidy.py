#!/usr/bin/python3
"""Runs clang-tidy on the batches of sources that the release build compiles.

`tidy.py airlane_search` takes only the batches whose path has that word. The
build must be up to date, because Ninja says which files each batch reads.

A batch is skipped if it has passed before, in any clone, with the same
clang-tidy, settings, compiler command and files.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PASSED = CACHE / "airlane" / "clang-tidy"
TIDY = ["clang-tidy-22", "-p", str(BUILD), "--quiet"]
FROM_PROTOC = re.compile(r"\.pb\.cc$|_proto-UnifiedSource")

# An entry of compile_commands.json.
Batch = dict[str, str]


def output_of(*command: str) -> str:
    return subprocess.check_output(command, cwd=BUILD, text=True)


@functools.cache
def hash_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def files_read_by(batch: Batch) -> set[Path]:
    words = shlex.split(batch["command"])
    target = words[words.index("-o") + 1]
    head, *names = output_of("ninja", "-t", "deps", target).splitlines()
    if not head.endswith("(VALID)"):
        sys.exit(f"tidy.py: {target} is not built; `./run lint` builds it")
    return {Path(os.path.normpath(BUILD / name.strip()))
            for name in names if name}


def receipt_for(batch: Batch) -> Path:
    """Names the file whose existence says that the batch has passed."""
    facts = [
        hash_of(Path(__file__)),
        output_of(*TIDY, "--version").splitlines()[0],
        output_of(*TIDY, "--dump-config", batch["file"]),
        batch["command"],
        *(f"{path} {hash_of(path)}" for path in files_read_by(batch)),
    ]
    text = "\n".join(sorted(fact.replace(str(ROOT), "") for fact in facts))
    return PASSED / hashlib.sha256(text.encode()).hexdigest()


def check(batch: Batch) -> str:
    receipt = receipt_for(batch)
    if receipt.exists():
        return "unchanged"
    if subprocess.run([*TIDY, batch["file"]]).returncode != 0:
        return "with findings"
    receipt.touch()
    return "clean"


def main(word: str = "") -> int:
    listed: list[Batch] = json.loads(
        (BUILD / "compile_commands.json").read_text())
    batches = [each for each in listed
               if word in each["file"].removeprefix(str(ROOT))
               and not FROM_PROTOC.search(each["file"])]
    if not batches:
        sys.exit(f"tidy.py: no batch has {word!r} in its path")
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(check, batches))
    print("clang-tidy:", ", ".join(
        f"{outcomes.count(each)} {each}" for each in sorted(set(outcomes))))
    return int("with findings" in outcomes)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
