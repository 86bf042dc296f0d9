"""Parts, holes, links and tiles, both embedded and on the real server."""

import numpy as np
import pytest
from airlane import (AirlaneError, Box, EventKind, HitKind, LinkUse, World,
                     bake)

START, GOAL = (-8, 2, 0), (8, 2, 0)


def run_until(world, kind):
    for _ in range(20_000):
        tick = world.tick(1 / 30)
        for event in tick.events:
            if event.kind == kind:
                return event, tick.positions[0]
    pytest.fail(f"there was no {kind.name}")


def test_a_hole_opens_the_wall(world):
    world.set_hole("breach", Box((4, 3, 3), position=(0, 2, 0)))
    assert world.route(START, GOAL).length == 16
    world.remove_hole("breach")
    assert world.route(START, GOAL).length > 19


def test_a_named_shape_can_be_switched_off():
    wall = Box((1, 20, 20), name="Mur nº 1")
    world = World(bake([wall], voxel_size=1, padding=10))
    world.hide_object("gone", wall.name)
    assert world.cast(START, GOAL)[0]["kind"] == HitKind.NOTHING
    world.hide_object("typo", "Mur")
    with pytest.raises(AirlaneError, match="no object named"):
        world.commit()


def test_paths_and_agents_take_links(world):
    world.set_link("portal", (-6, 2, 0), (6, 2, 0), cost=0, tags=["magic"])
    assert world.route(START, GOAL).links == {}
    path = world.route(START, GOAL, links=True)
    assert (path.links, path.cost) == ({1: "portal"}, 4)
    assert not world.route(START, GOAL, links=True,
                           forbidden_links="magic").links
    world.add_agent(1, START, links=LinkUse.STOP)
    world.move_to(1, GOAL)
    event, at = run_until(world, EventKind.AT_LINK)
    assert (event.message, event.point) == ("portal", (6, 2, 0))
    assert at[0] < -5


def test_an_agent_goes_to_a_point_of_a_part(world):
    world.set_part("raft", bake([Box((4, 1, 4))], radii=[0.5], padding=3),
                   (10, 5, 0), moving=True)
    world.move_part("raft", (10, 5, 10))
    assert world.cast((10, 9, 10), (10, 0, 10))[0]["distance"] == 3.5
    world.add_agent(1, START)
    world.move_to(1, (0, 2, 0), part="raft")
    _, at = run_until(world, EventKind.ARRIVED)
    assert np.linalg.norm(at - (10, 7, 10)) < 0.3


@pytest.mark.parametrize("is_served", [False, True])
def test_tiles_load_round_an_agent(is_served, server, tmp_path):
    tiled = bake([Box((128, 1, 32), position=(64, 0, 16))], voxel_size=1,
                 radii=[0.5], bounds=[(0, 0, 0), (128, 16, 32)],
                 tile_size=32, path=tmp_path / "strip.airmap")
    world = World(tiled, server=server.address if is_served else None)
    world.load_tile("tile-0-0")
    path = world.route((5, 5, 5), (120, 5, 5))
    assert (path.status, path.tile) == ("partial", "tile-1-0")
    world.add_agent(1, (5, 5, 5), max_speed=20)
    world.move_to(1, (120, 5, 5))
    assert run_until(world, EventKind.ARRIVED)[1][0] > 119
    world.close()
