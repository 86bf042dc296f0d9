import { Line3, Matrix4, OctahedronGeometry, Vector3 } from "three";
import type { Traffic_Answer, Traffic_Flight } from "../../generated/airlane/v1/inspection_pb";
import { inspect } from "../bridge";
import { Chore } from "../chore";
import { pointsOf } from "../space";
import { series } from "../stage/palette";
import { ShapeBatch } from "../stage/shape_batch";
import { Strokes } from "../stage/strokes";
import { addReadings, element, facts } from "../ui/dom";
import { count, micros } from "../ui/format";
import type { Viewer } from "../viewer";

const WINDOW_MS = 3000;
const BEHIND = 0.8;
const AGENT = new OctahedronGeometry();

/** The rest of a tracked path, from the agent to the path's end. */
function aheadOf(flight: Traffic_Flight): Vector3[] {
  const position = new Vector3().fromArray(flight.position);
  const points = pointsOf(flight.points);
  const distances = points.map((to, i) => {
    const from = points[i - 1];
    return !from || from.equals(to)
      ? Infinity
      : new Line3(from, to).closestPointToPoint(position, true, new Vector3()).distanceTo(position);
  });
  return [
    position,
    ...points.slice(
      distances.reduce((best, distance, i) => (distance < (distances[best] ?? 0) ? i : best), 0),
    ),
  ];
}

/** The searches of the last few seconds, from readings of the world's running totals. */
class SearchWindow {
  private readings: { time: number; totals: number[]; tickSeconds: number }[] = [];

  add({ searches, tickSeconds }: Traffic_Answer): void {
    const time = performance.now();
    const totals = searches.map(Number);
    // A world that has been recreated restarts its totals from zero.
    if (this.readings.at(-1)?.totals.some((total, i) => total > (totals[i] ?? 0))) this.readings = [];
    this.readings.push({ time, totals, tickSeconds });
    while ((this.readings[1]?.time ?? time) < time - WINDOW_MS) this.readings.shift();
  }

  /** The share of the time that streams have spent on ticks. */
  tickLoad(): number {
    const [first, last] = [this.readings[0], this.readings.at(-1)];
    return first && last && first !== last
      ? (1000 * (last.tickSeconds - first.tickSeconds)) / (last.time - first.time)
      : 0;
  }

  describe(): [string, string][] {
    const [first, last] = [this.readings[0], this.readings.at(-1)];
    const buckets = last?.totals.map((total, i) => total - (first?.totals[i] ?? 0)) ?? [];
    const searches = buckets.reduce((sum, each) => sum + each, 0);
    const percentile = (share: number): string => {
      let left = share * searches;
      return searches === 0
        ? "–"
        : `≤ ${micros(2 ** (buckets.findIndex((each) => (left -= each) <= 0) / 2))}`;
    };
    const seconds = ((last?.time ?? 0) - (first?.time ?? 0)) / 1000;
    return [
      ["Paths a second", seconds > 0 ? count(searches / seconds) : "–"],
      ["Latency, p50", percentile(0.5)],
      ["Latency, p99", percentile(0.99)],
      ["Busy with ticks", `${count(100 * this.tickLoad())}%`],
    ];
  }
}

/** The paths that a live world's clients track, and how fast their searches are answered. */
export function addTraffic({ stage, settings, space, world, legend, setup }: Viewer): void {
  const strokes = new Strokes(stage, 1.5);
  const agents = new ShapeBatch(stage, { uncut: true });
  const explain = legend.place();
  const recent = new SearchWindow();
  const figures = element("div");
  addReadings("Live", figures).open = !setup.demo;

  const draw = ({ flights, trackedPaths }: Traffic_Answer): void => {
    const shown = settings.now.flights ? flights : [];
    const layerOf = (flight: Traffic_Flight): number => Math.max(0, space.layerFor(flight.radius));
    strokes.show(shown.map((flight) => ({ points: aheadOf(flight), colour: series(layerOf(flight)) })));
    for (const flight of shown) {
      const position = new Vector3().fromArray(flight.position);
      const size = Math.max(space.toVoxels(flight.radius), 3 * stage.pixelAt(position));
      agents.add(
        AGENT,
        new Matrix4().makeScale(size, size, size).setPosition(position),
        series(layerOf(flight)),
      );
    }
    agents.show();
    const list = [...new Set(shown.map(layerOf))]
      .sort()
      .map((layer) => ({ colour: series(layer), label: `radius ${space.outline.radii[layer] ?? 0}` }));
    const warning = flights.length < trackedPaths ? `The world tracks ${count(trackedPaths)}.` : "";
    explain(
      shown.length > 0 ? { title: "Tracked paths", note: count(shown.length), list, warning } : undefined,
    );
  };

  let drawn = 0;
  const reading = new Chore(async () => {
    const traffic = await inspect("traffic", {});
    recent.add(traffic);
    figures.ariaBusy = "false";
    figures.replaceChildren(
      facts([...recent.describe(), ["Tracked paths", count(traffic.trackedPaths)]]),
      recent.tickLoad() > BEHIND
        ? element("p", "warning", "Ticks may be queueing. Their wait is not in the latency.")
        : "",
    );
    // Do not redraw while there are no paths to show.
    if (drawn + traffic.flights.length > 0) draw(traffic);
    drawn = traffic.flights.length;
  }, 30);
  world.polled.listen(reading.repeat);
  world.lost.listen(() => (figures.ariaBusy = "true"));
}
