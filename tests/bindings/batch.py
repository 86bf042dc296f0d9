"""Times bench.sh's batch through the Python binding."""

import timeit

import airlane
import numpy as np

world = airlane.World(airlane.load_map("town.airmap"))
trips = np.fromfile("trips.bin").reshape(-1, 2, 3)
times = timeit.repeat(lambda: world.routes(trips[:, 0], trips[:, 1]),
                      number=1, repeat=15)
print("Python", min(times) * 1000, "ms")
