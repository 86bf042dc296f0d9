"""Paths, queries and agents, both embedded and on the real server."""

import numpy as np
import pytest
from airlane import (AgentState, AirlaneError, Box, ErrorCode, EventKind,
                     HitKind, Mesh, Sphere, World)

START, GOAL = (-8, 2, 0), (8, 2, 0)
GATE = Box((1, 20, 60), position=(0, 6, 0))


def test_a_route_goes_round_the_wall(world):
    path = world.route(START, GOAL)
    assert path.status == "complete"
    assert path.points[[0, -1]].tolist() == [list(START), list(GOAL)]
    assert abs(path.points[:, 2]).max() >= 5.5
    legs = np.linalg.norm(np.diff(path.points, axis=0), axis=1)
    assert path.length == pytest.approx(legs.sum())
    assert path.times is None

    curve = world.route(START, GOAL, max_speed=2, via=[(-8, 9, 0)])
    assert curve.times[-1] > curve.length / 2 > 13


def test_a_batch_has_arrays_and_paths(world):
    goals = np.array([(99, 2, 0), (-8, 2, 3), (0, 5, 0)], np.float32)
    paths = world.routes(START, goals, snap_distance=0)
    assert paths.statuses.tolist() == [
        "out_of_bounds", "complete", "goal_blocked"]
    assert paths.offsets.tolist() == [0, 0, 2, 2]
    assert paths.lengths.tolist() == [0, 3, 0]
    assert "goal" in paths[-1].message
    assert len(world.routes([], [])) == 0


def test_queries_see_obstacles_and_zones(world):
    world.set_obstacle("gate", GATE, tags=["door"])
    assert "gate" in world.route(START, GOAL).message
    assert world.can_reach(START, [GOAL, START]).tolist() == [False, True]
    assert world.route(START, GOAL, ignored_tags="door").status == "complete"
    hits = world.cast([(-8, 2, 9), START], [(8, 2, 9), (-8, 9, 0)])
    assert hits["kind"].tolist() == [HitKind.OBSTACLE, HitKind.NOTHING]
    assert (hits[0]["name"], hits[0]["distance"]) == (b"gate", 7.5)

    world.remove_obstacle("gate")
    world.set_zone("fog", GATE, tags=["fog"])
    path = world.route(START, GOAL, zone_costs={"fog": 11})
    assert path.cost == pytest.approx(path.length + 10, abs=1)
    assert not world.can_reach(START, GOAL, forbidden_zones=["fog"])
    assert world.nearest_free([GOAL]).tolist() == [list(GOAL)]
    assert (world.random_points(9, lowest=10)[:, 1] >= 10).all()
    assert world.nodes(finest_level=99)["box"].shape == (1, 2, 3)


def test_a_move_keeps_the_rotation_unless_it_has_one(world):
    world.set_body("rod", Box((6, 1, 1), rotation=(0, 0, 1, 1)))
    for rotation, top in [(None, 8), ((0, 0, 0, 1), 5.5)]:
        world.move_body("rod", (9, 5, 9), rotation)
        hit = world.cast((9, 11, 9), (9, 0, 9))[0]
        assert hit["point"][1] == pytest.approx(top)


def test_agents_obey_each_order(world):
    world.set_body("player", Sphere(0.3, position=(8, 8, 8)))
    for agent in range(4):
        world.add_agent(agent, (-8, 2, 2 * agent), max_speed=10)
    world.move_to(0, GOAL)
    world.follow(1, "player", 2)
    world.follow(2, 0, 3)
    world.patrol(3, [(-8, 9, 9), (-12, 9, 9)])
    ticks = [world.tick(1 / 30) for _ in range(200)]
    last = ticks[-1]
    assert last.states.tolist() == [AgentState.ARRIVED] * 3 + [
        AgentState.MOVING]
    assert last.positions[0] == pytest.approx(GOAL, abs=0.3)
    assert np.linalg.norm(last.positions[1] - 8) < 3
    assert [event.detail for tick in ticks for event in tick.events
            if event.kind == EventKind.PASSED_POINT][:3] == [0, 1, 0]
    ahead = world.agent_paths()
    assert ahead.agents.tolist() == [3]
    assert ahead[0].points[0] == pytest.approx(last.positions[3], abs=0.01)


def test_wrong_input_names_its_cause(world):
    for error, words, call in [
        (TypeError, "radious", lambda: world.route(START, GOAL, radious=1)),
        (ValueError, "goal", lambda: world.route(START, (1, 2))),
        (ValueError, "2 starts but 3", lambda: world.routes(
            [START] * 2, [GOAL] * 3)),
        (ValueError, "null", lambda: world.remove_body("a\0b")),
        (ValueError, "agent", lambda: world.stop(-1)),
        (ValueError, "indices", lambda: world.set_body(
            "a", Mesh(np.eye(3), [0, 1, -1]))),
        (AirlaneError, "radius", lambda: world.route(START, GOAL, radius=9)),
        (AirlaneError, "radius", lambda: world.set_body("a", Sphere(-1))),
    ]:
        with pytest.raises(error, match=words):
            call()
    world.close()
    with pytest.raises(AirlaneError, match="destroyed"):
        world.commit()


def test_many_large_updates_all_arrive(world):
    scraps = np.random.default_rng(1).uniform(5, 6, (30_000, 3))
    for i in range(6):
        world.set_body(f"heap-{i}", Mesh(scraps, position=(0, 0, 2 * i)))
    assert world.cast((5.5, 5.5, 19), (5.5, 5.5, 0))[0]["name"] == b"heap-5"


def test_a_server_keeps_a_world_only_for_its_maker(yard, server):
    with World(yard, server=server.address, name="match") as maker:
        maker.set_obstacle("gate", GATE)
        maker.commit()
        with World(server=server.address, name="match") as guest:
            assert guest.route(START, GOAL).status == "unreachable"
        with pytest.raises(AirlaneError) as refusal:
            World(yard, server=server.address, name="match")
        assert refusal.value.code == ErrorCode.ALREADY_EXISTS
        assert "match" in server.command("world", "list")
    assert "match" not in server.command("world", "list")
    assert "map-" not in server.command("map", "list")


def test_agents_go_on_after_the_server_restarts(yard, server):
    with World(yard, server=server.address) as world:
        world.add_agent(1, START)
        world.move_to(1, GOAL)
        world.tick(1 / 30)
        server.stop()
        assert [event.kind for event in world.tick(1 / 30).events] == [
            EventKind.DISCONNECTED]
        server.start()
        kinds = [event.kind for _ in range(300)
                 for event in world.tick(1 / 30).events]
        assert kinds == [EventKind.CONNECTED, EventKind.ARRIVED]
