import type { Things_Thing } from "../../generated/airlane/v1/inspection_pb";
import { inspect } from "../bridge";
import { Chore } from "../chore";
import { pointsOf } from "../space";
import { PALETTE } from "../stage/palette";
import { ShapeBatch } from "../stage/shape_batch";
import { Strokes } from "../stage/strokes";
import { addReadings, button, element, facts, row } from "../ui/dom";
import { Fields, input, labelled } from "../ui/fields";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";
import type { Agents } from "./agents";
import type { Things } from "./things";

/** A game that sets the clock on each tick stays within this many seconds of its agents. */
const USUAL_LEAD = 0.5;

function seconds(value: number): string {
  return `${value.toFixed(1)} s`;
}

/**
 * Draws the tracks of the scheduled bodies, and each body's ghost at the time of a slider. That time counts from
 * the departure of the path test, or else from the world's clock as the agents reckon it.
 */
export function addSchedules(viewer: Viewer, things: Things, agents: Agents): void {
  const { stage, settings, world, legend } = viewer;
  const tracks = new Strokes(stage, 1.5);
  const ghosts = new ShapeBatch<Things_Thing>(stage, { opacity: 0.4 });
  const explain = legend.place();
  const fields = new Fields(settings);
  const times = element("div");
  const slider = Object.assign(input("range"), { step: "any" });
  slider.addEventListener("input", () => settings.enter("ahead", slider.valueAsNumber.toPrecision(4)));
  const panel = addReadings(
    "Timetable",
    times,
    labelled("Look ahead", slider),
    element("p", "help", "With a departure, a flyer's test path is timed to miss these bodies."),
    fields.number("depart", "Depart at", "no times"),
    row(
      button("Depart now", () => settings.enter("depart", world.things.clock.toFixed(2))),
      button("No times", () => settings.set({ depart: undefined })),
    ),
  );
  panel.open = !viewer.setup.demo;

  const reading = new Chore(async () => {
    const { clock, schedules } = world.things;
    const { depart, ahead, schedules: isOn } = settings.now;
    const lead = agents.clockLead > USUAL_LEAD ? agents.clockLead : 0;
    const time = (depart ?? clock + lead) + ahead;
    const { bodies = [], span = 0 } = schedules > 0 ? await inspect("schedules", { time }) : {};
    const shown = isOn ? bodies : [];
    for (const { thing } of time === clock ? [] : shown) if (thing) things.add(thing, ghosts);
    ghosts.show();
    tracks.show(shown.map(({ track }) => ({ points: pointsOf(track), colour: PALETTE.schedule })));
    explain(
      shown.length > 0
        ? { title: "Schedules", colour: PALETTE.schedule, note: count(shown.length) }
        : undefined,
    );
    // Two laps leave time for a path that waits for one.
    Object.assign(slider, {
      max: String(Math.max(2 * span, settings.now.ahead)),
      value: String(settings.now.ahead),
    });
    times.replaceChildren(
      facts([
        ["World's clock", seconds(clock)],
        ["Ghosts at", seconds(time)],
      ]),
    );
    if (lead > 0) {
      times.append(
        element(
          "p",
          "warning",
          `The game is not setting the clock. Its agents take the time to be ${seconds(clock + lead)}.`,
        ),
      );
    }
    panel.hidden = schedules === 0 && depart === undefined;
  }, 40);
  settings.watch(["depart", "ahead", "schedules"], reading.restart);
  const follow = (): void => {
    if (world.things.schedules > 0 || !panel.hidden) reading.repeat();
  };
  world.changed.listen(follow);
  agents.read.listen(() => agents.clockLead > USUAL_LEAD && follow());
}
