"""Aircraft, schedules and tactics, both embedded and on the real server."""

import numpy as np
import pytest
from airlane import AgentState, AirlaneError, Box, HitKind, Sphere

START, GOAL = (-8, 2, 0), (8, 2, 0)


def run(world, seconds):
    return [world.tick(1 / 30) for _ in range(30 * seconds)]


def test_an_aircraft_gets_a_curve_and_flies_as_an_agent(world):
    limits = {"min_speed": 4, "turn_radius": 3, "climb_angle": 0}
    path = world.route(START, GOAL, arrive_heading=(0, 0, -1), **limits)
    assert path.headings[-1].tolist() == [0, 0, -1]
    assert np.allclose(path.points[:, 1], 2) and abs(path.banks).max() > 25

    world.add_agent(1, START, **limits)
    world.move_to(1, GOAL)
    last = run(world, 15)[-1]
    assert last.states[0] == AgentState.ARRIVED and abs(last.banks[0]) > 15
    assert np.linalg.norm(last.velocities[0]) == pytest.approx(4, rel=0.01)
    with pytest.raises(AirlaneError, match="min_speed"):
        world.route(START, GOAL, climb_angle=10)


def test_paths_and_agents_wait_for_a_scheduled_gate(world):
    world.set_body("gate", Box((1, 14, 50)),
                   keys=[(10, 4, 6, 0), (11, 4, 30, 0)])
    assert 10 < world.route(START, GOAL, speed=5).times[-1] < 13
    assert world.route(START, GOAL, depart=20, speed=5).times[-1] < 25

    world.set_clock(5)
    world.add_agent(1, START)
    world.move_to(1, GOAL)
    assert run(world, 5)[-1].positions[0][0] < 3.5
    assert run(world, 4)[-1].states[0] == AgentState.ARRIVED
    with pytest.raises(ValueError, match="keys"):
        world.set_body("gate", Sphere(1), keys=[(1, 2, 3)])


def test_cover_and_vantage_as_queries_and_orders(world):
    player = (-15, 2, 0)
    cover = world.cover(START, player, 20, count=3)
    assert world.cast(player, cover)["kind"].tolist() == [HitKind.LEVEL] * 3
    vantage = world.vantage(GOAL, player, 3, 6, min_height=2, count=2)
    assert world.cast(player, vantage)["kind"].tolist() == [0, 0]
    assert vantage[:, 1].min() >= 4

    world.set_body("player", Sphere(0.4, position=player))
    world.add_agent(1, START)
    world.add_agent(2, GOAL)
    world.hide(1, 30, threats=["player"])
    world.keep_in_sight(2, "player", 3, 6)
    hits = world.cast(player, run(world, 10)[-1].positions,
                      ignored_names=["player"])
    assert hits["kind"].tolist() == [HitKind.LEVEL, HitKind.NOTHING]
