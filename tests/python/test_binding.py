"""Maps, threads, forks, and the match between the binding and airlane.h."""

import ctypes
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import airlane
import numpy as np
import pytest
from airlane import _structs

HEADER = Path(__file__).parents[2] / "client/c/airlane.h"


def snake(name):
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()


def test_structs_and_enums_are_those_of_the_header():
    facts = []
    for name, struct in vars(_structs).items():
        if hasattr(struct, "_fields_"):
            twin = "airlane_" + snake(name)
            facts.append(f"sizeof({twin}) == {ctypes.sizeof(struct)}")
            facts += [f"offsetof({twin}, {field}) == "
                      f"{getattr(struct, field).offset}"
                      for field, _ in struct._fields_]
    for prefix, kind in [("", airlane.ErrorCode), ("HIT_", airlane.HitKind),
                         ("AGENT_", airlane.AgentState),
                         ("LINKS_", airlane.LinkUse),
                         ("EVENT_", airlane.EventKind)]:
        facts += [f"AIRLANE_{prefix}{each.name} == {each}" for each in kind]
    facts += [f"AIRLANE_PATH_{status.name} == {number}" for number, status
              in enumerate(airlane.PathStatus) if status != "superseded"]
    assert len(facts) > 150
    subprocess.run(
        ["cc", "-fsyntax-only", "-include", HEADER, "-x", "c", "-"],
        input="".join(f'_Static_assert({fact}, "{fact}");' for fact in facts),
        text=True, check=True)


def test_a_map_survives_a_file_and_bytes(yard, tmp_path):
    yard.save(tmp_path / "\u00e9.airmap")
    loaded = airlane.load_map(tmp_path / "\u00e9.airmap")
    assert bytes(airlane.decode_map(bytes(loaded))) == bytes(yard)
    assert (loaded.radii, loaded.voxel_size) == ([0.5], 0.5)
    assert loaded.bounds.tolist() == [[-20, 0, -20], [20, 12, 20]]
    with pytest.raises(airlane.AirlaneError, match="nowhere"):
        airlane.load_map("nowhere")


def test_a_walker_climbs_a_heightmap():
    slope = np.tile(np.arange(21) * 0.25, (11, 1))
    hill = airlane.bake([airlane.Heightmap(slope)],
                        walkers=[airlane.Walker(0.4, 1.8, 0.3)])
    path = airlane.World(hill).route((-8, 0.5, 0), (8, 4.5, 0), walk=True)
    assert path.length == pytest.approx(np.hypot(16, 4), abs=0.2)


def test_an_exception_in_progress_ends_the_bake():
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        airlane.bake([airlane.Sphere(100)], voxel_size=0.1, progress=interrupt)


def test_python_runs_while_the_library_searches(yard):
    world = airlane.World(yard)
    starts = np.tile((-8.0, 2, 0), (20_000, 1))
    searcher = threading.Thread(target=world.routes, args=(starts, (8, 2, 0)))
    searching = []

    def watch(frame, event, _):
        if frame.f_code.co_name == "call" and event in ("call", "return"):
            searching[:] = [frame.f_locals["name"]] if event == "call" else []

    # No thread now loses the lock unless it lets go of it.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    threading.setprofile(watch)
    try:
        searcher.start()
        seen = set()
        while searcher.is_alive():
            seen.update(searching)
            searcher.join(0.001)
    finally:
        threading.setprofile(None)
        sys.setswitchinterval(interval)
    assert "find_paths" in seen


def test_a_forked_child_is_told_to_make_its_own_world(yard):
    world = airlane.World(yard)
    file = bytes(yard)
    if (child := os.fork()) == 0:
        try:
            with pytest.raises(airlane.AirlaneError, match="fork"):
                world.route((5, 2, 0), (5, 2, 3))
            own = airlane.World(airlane.decode_map(file))
            os._exit(int(own.route((5, 2, 0), (5, 2, 3)).length))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3
