import { Vector3 } from "three";
import { PathStatus } from "../../generated/airlane/v1/paths_pb";
import { ask, findPath } from "../bridge";
import type { WorldPoint } from "../space";
import type { Viewer } from "../viewer";
import { queryOf } from "./path_query";

const TRIES = 8;
const MOST_ROUNDS = 5;

/** Moves a free point next to a surface, where paths are more interesting, or onto a floor for a walker. */
async function placeNear({ settings, space, stage }: Viewer, point: WorldPoint): Promise<WorldPoint> {
  const { radius, locomotion, walker } = settings.now;
  let place: WorldPoint | undefined;
  if (locomotion === "walk") {
    const maxSlope = space.outline.walkers[walker]?.maxSlope;
    place = (await ask("nearestFootholds", { point, count: 1, maxSlope })).footholds[0]?.point;
  } else {
    const toward = new Vector3()
      .random()
      .multiply(stage.occupied.getSize(new Vector3()))
      .add(stage.occupied.min);
    const sweep = {
      from: point,
      to: space.toWorld(toward),
      radius: radius + space.toUnits(2),
      ignoreBodies: true,
    };
    place = (await ask("cast", sweep)).hit?.center;
  }
  return space.toWorld(space.toGrid(place ?? point));
}

/**
 * Tries a few random trips, and returns the one with the longest detour. `worth` is 0 if straight, -1 if it
 * failed.
 */
async function bestOfSome(viewer: Viewer) {
  const { settings, space, stage } = viewer;
  const within = { low: space.toWorld(stage.occupied.min), high: space.toWorld(stage.occupied.max) };
  const seed = BigInt(Math.floor(Math.random() * 2 ** 48));
  const { points } = await ask("randomPoints", {
    seed,
    count: TRIES,
    within,
    access: { radius: settings.now.radius },
  });
  const places = await Promise.all(points.map((point) => placeNear(viewer, point)));
  const trips = await Promise.all(
    places.map(async (from, i) => {
      const to = places.at(i - 1);
      const path = await findPath({ ...queryOf({ ...settings.now, from, to }, space), search: {} });
      const straight = space.toUnits(space.toGrid(from).distanceTo(space.toGrid(to)));
      const worth = path.points.length > 2 ? Math.abs(path.length - 0.97 * straight) : 0;
      return { from, to, worth: path.status === PathStatus.COMPLETE ? worth : -1 };
    }),
  );
  return trips.sort((a, b) => b.worth - a.worth)[0];
}

export async function newTrip(viewer: Viewer): Promise<void> {
  let best = await bestOfSome(viewer);
  if (!best) throw new Error("The map has no free space for that radius.");
  for (let round = 1; round < MOST_ROUNDS && best.worth <= 0; round++) {
    const other = await bestOfSome(viewer);
    if (other && other.worth > best.worth) best = other;
  }
  viewer.settings.set({ from: best.from, to: best.to });
}
