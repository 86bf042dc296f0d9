import os
import re
import subprocess

import airlane
import pytest


@pytest.fixture(scope="session")
def yard():
    """A floor, and a wall across x = 0."""
    return airlane.bake([airlane.Box((40, 1, 40), position=(0, -0.5, 0)),
                         airlane.Box((1, 20, 10), position=(0, 10, 0))],
                        radii=[0.5], voxel_size=0.5,
                        bounds=[(-20, 0, -20), (20, 12, 20)])


class Server:
    def __init__(self, folder):
        self.data = folder / "data"
        self.address = "127.0.0.1:0"
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [os.environ["AIRLANE_BIN_DIR"] + "/airlane-server", "--listen",
             self.address, "--metrics-listen", "127.0.0.1:0", "--data-dir",
             self.data], stderr=subprocess.PIPE, text=True)
        for line in self.process.stderr:
            if found := re.search(r"grpc=(\S+) ", line):
                self.address = found[1]
                return
        raise RuntimeError("the server did not start")

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def command(self, *words):
        return subprocess.check_output(
            [os.environ["AIRLANE_BIN_DIR"] + "/airlane", *words, "--server",
             self.address, "--json"], text=True)


@pytest.fixture
def server(tmp_path):
    running = Server(tmp_path)
    yield running
    running.stop()


@pytest.fixture(params=["embedded", "served"])
def world(request, yard):
    is_served = request.param == "served"
    address = request.getfixturevalue("server").address if is_served else None
    with airlane.World(yard, server=address) as made:
        yield made
