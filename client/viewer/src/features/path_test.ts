import type { Ray, Vector3 } from "three";
import { Failure_End, PathStatus, type Path } from "../../generated/airlane/v1/paths_pb";
import { ask, findPath, LinkError, type PathQuery } from "../bridge";
import { Chore } from "../chore";
import type { WorldPoint } from "../space";
import { Marker } from "../stage/marker";
import { PALETTE } from "../stage/palette";
import type { Tool } from "../stage/pointer";
import { addReadings, element } from "../ui/dom";
import { count, length, messageOf } from "../ui/format";
import type { Viewer } from "../viewer";
import { aim, aimInside, standOff, type Aim } from "./aim";
import { addPathControls } from "./path_controls";
import { GraphTable } from "./graph_table";
import { PathDrawing, type Outcome } from "./path_drawing";
import { BUDGET, QUERY_SETTINGS, queryOf } from "./path_query";
import { isCulprit } from "./things";

type End = "from" | "to";

const ENCLOSURE_POINTS = 400;

/** Points all over the space that a flyer can reach from `point`. There are none for a walker. */
async function fill({ space, settings }: Viewer, point: WorldPoint): Promise<WorldPoint[]> {
  const { locomotion, radius } = settings.now;
  if (locomotion === "walk") return [];
  // The query gives too few points if the space is a small part of the distance.
  for (let voxels = space.diagonal; voxels > 1; voxels /= 2) {
    const { points } = await ask("randomPoints", {
      reach: { center: point, distance: space.toUnits(voxels) },
      count: ENCLOSURE_POINTS,
      access: { radius },
      anywhere: true,
    });
    if (points.length === ENCLOSURE_POINTS) return points;
  }
  return [];
}

/** Finds the path or, if the search fails, what stands in its way. */
async function search(viewer: Viewer, query: PathQuery): Promise<Outcome> {
  const { space, settings, world } = viewer;
  const { from, to, locomotion } = settings.now;
  const path = await findPath({ ...query, trace: true });
  const { end } = path.failure ?? {};
  const culprit = world.things.things.find((thing) => isCulprit(thing, path.failure));
  const blame = (point?: WorldPoint): Outcome => ({ path, culprit: culprit?.name, failedAt: point });
  switch (path.status) {
    case PathStatus.COMPLETE:
      if (locomotion === "walk" || query.curve || query.departure) return { path };
      return { path, curved: await findPath({ ...query, curve: {} }) };
    case PathStatus.START_BLOCKED:
      return blame(from);
    case PathStatus.GOAL_BLOCKED:
      return blame(to);
    case PathStatus.OUT_OF_BOUNDS:
      return blame(space.bounds.containsPoint(space.toGrid(from)) ? to : from);
    // It stops at a tile that is not loaded.
    case PathStatus.PARTIAL:
      return { path, partial: path, failedAt: path.points.at(-1) };
    default: {
      // The nearest point to the goal may be at any wall, so it is marked only if the reply names nothing.
      if (culprit) return blame(culprit.pose?.position);
      const shutIn = end === Failure_End.START ? from : end === Failure_End.GOAL ? to : undefined;
      if (shutIn) return { ...blame(shutIn), enclosure: await fill(viewer, shutIn) };
      const partial = await findPath({ ...query, allowPartial: true, trace: true });
      return { path, partial, failedAt: partial.points.at(-1) ?? from };
    }
  }
}

function verdictOf(path: Path): HTMLElement {
  const status = PathStatus[path.status].toLowerCase().replaceAll("_", " ");
  if (path.status !== PathStatus.COMPLETE) {
    const why =
      path.status === PathStatus.BUDGET_EXHAUSTED
        ? `the viewer stops a search at ${count(BUDGET)} expansions; the route command goes on`
        : path.message;
    const title =
      path.status === PathStatus.PARTIAL ? `Partial: ${length(path.length)} long` : `No path: ${status}`;
    return element("p", "bad", element("b", "", title), ` (${why})`);
  }
  const moved = [path.startSnapped ? ["start"] : [], path.goalSnapped ? ["goal"] : []].flat();
  return element(
    "p",
    "",
    element("b", "good", "Complete: "),
    `${length(path.length)} long, with ${path.points.length} points.`,
    moved.length > 0 ? ` The ${moved.join(" and the ")} snapped to free space.` : "",
    path.links.length > 0 ? ` It takes ${path.links.map((link) => link.name).join(", then ")}.` : "",
    path.times.length > 0 ? ` It arrives at ${path.times.at(-1)?.toFixed(1)} s.` : "",
  );
}

/** Lets the user put one end of the path, and drag it. */
function addEnd(viewer: Viewer, end: End, marker: Marker): (ray: Ray) => Promise<void> {
  const { settings, space, pointer } = viewer;
  const put = (point: Vector3): void => {
    settings.set({ [end]: space.toWorld(point) });
  };
  const putAt = (found: Aim): void => {
    if (settings.now.locomotion === "walk") put(found.point);
    else settings.set({ [end]: standOff(viewer, found, settings.now.radius) });
  };

  let dragRay: Ray | undefined;
  const walking = new Chore(async () => {
    const found = dragRay && (await aim(viewer, dragRay));
    if (found) putAt(found);
  });
  const move = (point: Vector3, ray?: Ray): void => {
    dragRay = ray;
    if (ray && settings.now.locomotion === "walk") walking.restart();
    else put(point);
  };
  pointer.addGrips(({ ray }) =>
    marker.isUnder(ray) ? { position: space.toGrid(settings.now[end]), move } : undefined,
  );
  settings.watch([end], (now) => marker.place(now[end] && space.toGrid(now[end])));
  return async (ray) => putAt(await aimInside(viewer, ray));
}

function addEnds(viewer: Viewer): void {
  const { stage, pointer, settings } = viewer;
  const putStart = addEnd(viewer, "from", new Marker(stage, "S", PALETTE.start));
  const putGoal = addEnd(viewer, "to", new Marker(stage, "G", PALETTE.goal));
  const dragging = "Drag moves it, and Shift-drag lifts it.";
  const goal: Tool = {
    name: "Place the goal",
    hint: `Click to place the goal. ${dragging}`,
    click: putGoal,
    givesWay: true,
    clicksThrough: true,
  };
  pointer.addTool({
    name: "Place the start",
    givesWay: true,
    clicksThrough: true,
    hint: `Click to place the start. ${dragging}`,
    click: (ray) => {
      if (!settings.now.to) pointer.choose(goal);
      return putStart(ray);
    },
  });
  pointer.addTool(goal);
}

/** Two ends, and the path between them, which follows the world as it changes. */
export function addPathTest(viewer: Viewer): void {
  const { settings, space, world, setup } = viewer;
  const drawing = new PathDrawing(viewer);
  const table = new GraphTable(viewer);
  const verdict = Object.assign(element("div", "", "Searching…"), { role: "status", ariaLabel: "Verdict" });
  addEnds(viewer);
  addPathControls(viewer);
  addReadings("Path", verdict, table.element, drawing.controls);

  const searching = new Chore(
    async (isStale) => {
      const query = queryOf(settings.now, space);
      try {
        const outcome = query && (await search(viewer, query));
        // During a drag, show even a stale result, since it is the latest there is.
        if (isStale() && !queryOf(settings.now, space)) return;
        verdict.replaceChildren(
          outcome
            ? verdictOf(outcome.path)
            : element("p", "help", "Place a start and a goal, or take a new trip."),
        );
        drawing.show(outcome);
        viewer.blamed.emit(outcome?.path.failure);
      } catch (error) {
        verdict.replaceChildren(
          element("p", "bad", error instanceof LinkError ? "Waiting for the world." : messageOf(error)),
        );
        drawing.show();
        viewer.blamed.emit(undefined);
      }
      if (!isStale()) verdict.ariaBusy = "false";
    },
    setup.live ? 250 : 0,
  );
  settings.watch(QUERY_SETTINGS, () => {
    verdict.ariaBusy = "true";
    drawing.rewind();
    searching.restart();
  });
  world.changed.listen(searching.repeat);
}
