"""Bakes a yard with a wall, finds paths, and flies 20 drones round the wall.

It needs the airlane wheel. Give it a server's HOST:PORT to use that server.
"""

import sys

import airlane

yard = airlane.bake([airlane.Box((60, 1, 60), position=(0, -0.5, 0)),
                     airlane.Box((1, 20, 20), position=(0, 10, 0))],
                    radii=[0.5])
server = sys.argv[1] if len(sys.argv) > 1 else None
goal = (10, 2, 0)

with airlane.World(yard, server=server) as world:
    path = world.route((-10, 2, 0), goal)
    print(f"the way round the wall is {path.length:.0f} m long")

    starts = world.random_points(20, within=[(-20, 1, -9), (-5, 5, 9)])
    paths = world.routes(starts, goal)
    print(f"the longest of 20 ways is {paths.lengths.max():.0f} m")

    for drone, start in enumerate(starts):
        world.add_agent(drone, start)
        world.move_to(drone, goal)
    for frame in range(900):
        if all(world.tick(1 / 30).states == airlane.AgentState.ARRIVED):
            print(f"all 20 drones have arrived after {frame / 30:.1f} s")
            break
