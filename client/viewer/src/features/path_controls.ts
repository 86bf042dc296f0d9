import { addControls, button, element, folder, row } from "../ui/dom";
import { Fields } from "../ui/fields";
import type { Viewer } from "../viewer";
import { newTripButton } from "./new_trip";
import { extrasOf } from "./path_query";

/** The panel that sets the path test's query. */
export function addPathControls(viewer: Viewer): void {
  const { settings, space } = viewer;
  const { walkers } = space.outline;
  const fields = new Fields(settings);
  const travel = element("fieldset", "", fields.choice("locomotion", "Travel", ["Fly", "Walk"]));
  travel.disabled = walkers.length === 0;
  travel.title = travel.disabled ? "The map was baked without --walker" : "";
  const radius = fields.number("radius", "Radius");
  const walker = fields.index(
    "walker",
    "Walker",
    walkers.map((each) => `${each.radius} by ${each.height}, step ${each.step}`),
  );
  const flightOnly = element(
    "fieldset",
    "",
    fields.choice("graph", "Graph", ["Merged boxes", "Octree leaves", "Uniform grid"]),
    fields.choice("waypoints", "Waypoints", ["On faces", "At centres"]),
    fields.choice("smoothing", "Smoothing", ["Full", "String pulling", "None"]),
  );
  const aircraft = fields.check("aircraft", "Aircraft");
  const links = fields.check("takeLinks", "Take links");
  const speed = fields.number("speed", "Speed");
  const limits = element(
    "div",
    "",
    fields.number("turn", "Turn radius"),
    fields.number("climb", "Climb angle"),
  );
  addControls(
    "Path test",
    true,
    row(
      newTripButton(viewer),
      button("Clear", () => settings.set({ from: undefined, to: undefined })),
    ),
    travel,
    radius,
    walker,
    row(aircraft, viewer.setup.live ? links : ""),
    speed,
    limits,
    folder(
      "Search options",
      false,
      fields.number("snap", "Snap within"),
      fields.choice("algorithm", "Algorithm", ["A*", "Greedy", "Dijkstra"]),
      fields.choice("heuristic", "Heuristic", ["Landmarks", "Euclidean", "Manhattan"]),
      fields.number("weight", "Weight"),
      fields.number("bias", "Size bias"),
      fields.check("unitCost", "Unit cost"),
      flightOnly,
    ),
  );
  // Switch the overlays to the layer that this radius searches.
  radius.addEventListener("change", () => settings.set({ layer: space.layerFor(settings.now.radius) }));
  settings.watch(["locomotion"], (now) => {
    if (walkers.length === 0) settings.set({ locomotion: "fly" });
    radius.hidden = flightOnly.disabled = now.locomotion === "walk" && walkers.length > 0;
    walker.hidden = now.locomotion === "fly" || walkers.length === 0;
  });
  settings.watch(["locomotion", "aircraft", "depart"], (now) => {
    const extras = extrasOf({ ...now, takeLinks: true });
    aircraft.hidden = now.locomotion === "walk";
    links.hidden = !extras.takeLinks;
    speed.hidden = extras.takeLinks;
    limits.hidden = !extras.aircraft;
  });
}
