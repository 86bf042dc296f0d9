import type { Vector3 } from "three";
import { ask, LinkError } from "../bridge";
import { Chore } from "../chore";
import type { WorldPoint } from "../space";
import { Marker } from "../stage/marker";
import { PALETTE } from "../stage/palette";
import { Strokes } from "../stage/strokes";
import { addControls, button, element, row } from "../ui/dom";
import { Fields } from "../ui/fields";
import { length, messageOf, point, several } from "../ui/format";
import type { Viewer } from "../viewer";
import { aimInside, standOff } from "./aim";

const PLACES = 5;

interface Places {
  points: WorldPoint[];
  distances: number[];
}

function findPlaces({ settings }: Viewer, at: WorldPoint, threat: WorldPoint): Promise<Places> {
  const { tactic, radius, near, far } = settings.now;
  const common = { at, count: PLACES, access: { radius } };
  return tactic === "cover"
    ? ask("cover", { ...common, threats: [threat], distance: far })
    : ask("vantage", { ...common, target: threat, minRange: near, maxRange: far });
}

function describe({ points, distances }: Places): string {
  if (distances[0] === 0) return `${several(points.length, "place")}. The start is one already.`;
  return points.length === 0
    ? "There is no such place that the agent can reach."
    : `${several(points.length, "place")}. The nearest is at ${point(points[0])}, after a flight of ${length(distances[0] ?? 0)}.`;
}

/** Cover from a threat, or vantage points on it, for a flyer at the start of the path test. */
export function addTactics(viewer: Viewer): void {
  const { stage, space, settings, world, pointer, setup, legend } = viewer;
  const threatMarker = new Marker(stage, "T", PALETTE.failure);
  const markers = Array.from(
    { length: PLACES },
    (_, i) => new Marker(stage, String(i + 1), PALETTE.place, { raised: true, rank: PLACES - i }),
  );
  const sightLines = new Strokes(stage, 2);
  const explain = legend.place();
  const fields = new Fields(settings);
  const outcome = Object.assign(element("p", "help"), { role: "status", ariaLabel: "Places" });
  const nearest = fields.number("near", "Least range");
  addControls(
    "Tactics",
    settings.now.threat !== undefined,
    fields.choice("tactic", "Find", ["Cover", "Vantage points"]),
    nearest,
    fields.number("far", "Within"),
    row(
      button("Place the threat", () =>
        pointer.borrow("Click to place the threat.", async (ray) => {
          settings.set({ threat: standOff(viewer, await aimInside(viewer, ray), settings.now.radius) });
        }),
      ),
      button("Remove it", () => settings.set({ threat: undefined })),
    ),
    outcome,
  );
  const move = (to: Vector3): void => settings.set({ threat: space.toWorld(to) });
  pointer.addGrips(({ ray }) =>
    threatMarker.isUnder(ray) ? { position: space.toGrid(settings.now.threat), move } : undefined,
  );

  const searching = new Chore(
    async () => {
      const { from, threat, tactic } = settings.now;
      let places: Vector3[] = [];
      try {
        const found = from && threat && (await findPlaces(viewer, from, threat));
        places = found?.points.map((each) => space.toGrid(each)) ?? [];
        outcome.textContent = found ? describe(found) : "Place the path test's start, and a threat.";
      } catch (error) {
        outcome.textContent = error instanceof LinkError ? "Waiting for the world." : messageOf(error);
      }
      markers.forEach((marker, i) => marker.place(places[i]));
      sightLines.show(
        places.map((place) => ({ points: [space.toGrid(threat), place], colour: PALETTE.failure })),
      );
      const title = tactic === "cover" ? "Cover" : "Vantage points";
      const list = [{ colour: PALETTE.failure, label: tactic === "cover" ? "blocked sight" : "clear sight" }];
      explain(
        places.length > 0 ? { title, colour: PALETTE.place, note: String(places.length), list } : undefined,
      );
    },
    setup.live ? 250 : 0,
  );
  settings.watch(["from", "threat", "tactic", "radius", "near", "far"], (now) => {
    nearest.hidden = now.tactic === "cover";
    threatMarker.place(now.threat && space.toGrid(now.threat));
    searching.restart();
  });
  world.changed.listen(() => {
    if (settings.now.threat) searching.repeat();
  });
}
