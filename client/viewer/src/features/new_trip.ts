import { Vector3 } from "three";
import { PathStatus } from "../../generated/airlane/v1/paths_pb";
import { during } from "../activity";
import { ask, findPath, type PathQuery } from "../bridge";
import type { WorldPoint } from "../space";
import { button } from "../ui/dom";
import { reportFailure } from "../ui/notice";
import type { Viewer } from "../viewer";
import { PLAIN, queryOf } from "./path_query";

const TRIES = 8;
const MOST_ROUNDS = 5;
/** The expansions of each try, which keep the button quick. */
const BUDGET = 20_000;
/** A trip should be longer than this share of the level's diagonal. */
const LEAST_SHARE = 0.15;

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

interface Trip {
  from: WorldPoint;
  to: WorldPoint;
  /** Long trips are worth showing, and detours most of all. */
  worth: number;
  isGood: boolean;
}

/**
 * The trip from near `start` as far towards `goal` as a path leads. Its ends are on that path, so an agent fits
 * at both.
 */
async function tripBetween(
  { settings, space, stage }: Viewer,
  start: WorldPoint,
  goal?: WorldPoint,
): Promise<Trip[]> {
  const find = (from?: WorldPoint, to?: WorldPoint, options: PathQuery = {}) =>
    findPath({
      ...queryOf({ ...settings.now, ...PLAIN, from, to }, space),
      search: {},
      maxExpansions: BUDGET,
      ...options,
    });
  const extent = space.toUnits(stage.occupied.getSize(new Vector3()).length());
  const { points } = await find(start, goal, { snapDistance: extent / 8, allowPartial: true });
  const [from, to] = [points[0], points.at(-1)].map((point) => point && space.toWorld(space.toGrid(point)));
  if (!from || !to) return [];
  const path = await find(from, to);
  if (path.status !== PathStatus.COMPLETE) return [];
  const detour = path.length - space.toUnits(space.toGrid(from).distanceTo(space.toGrid(to)));
  const isLong = path.length > LEAST_SHARE * extent;
  const worth = isLong ? extent + detour + path.length / 10 : path.length;
  return [{ from, to, worth, isGood: isLong && path.points.length > 2 }];
}

async function someTrips(viewer: Viewer): Promise<Trip[]> {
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
  return (await Promise.all(places.map((from, i) => tripBetween(viewer, from, places.at(i - 1))))).flat();
}

async function takeNewTrip(viewer: Viewer): Promise<void> {
  const trips: Trip[] = [];
  for (let round = 0; round < MOST_ROUNDS && !trips.some((trip) => trip.isGood); round++) {
    trips.push(...(await someTrips(viewer)));
  }
  const [best] = trips.sort((a, b) => b.worth - a.worth);
  if (!best) throw new Error("No trip was found. The map may have no room for this agent.");
  viewer.settings.set({ from: best.from, to: best.to });
}

export function newTripButton(viewer: Viewer): HTMLElement {
  const made = button("New trip", () => {
    Object.assign(made, { disabled: true, textContent: "Finding a trip…" });
    during(takeNewTrip(viewer))
      .catch(reportFailure)
      .finally(() => Object.assign(made, { disabled: false, textContent: "New trip" }));
  });
  return made;
}
