import type { Color } from "three";
import type { Path } from "../../generated/airlane/v1/paths_pb";
import type { WorldPoint } from "../space";
import { BoxBatch, BoxList } from "../stage/box_batch";
import { Marker } from "../stage/marker";
import { PALETTE } from "../stage/palette";
import { Strokes } from "../stage/strokes";
import { button, element, prefersStillness, row } from "../ui/dom";
import { Fields, input } from "../ui/fields";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";
import { Craft } from "./craft";
import { positionAt, stretchesOf, wingsOf } from "./path_lines";

export interface Outcome {
  /** Includes the search's trace. */
  path: Path;
  curved?: Path;
  /** For a failed search, the path to the nearest point that it reached. */
  partial?: Path;
  failedAt?: WorldPoint;
  /** The obstacle that the reply blames. */
  culprit?: string;
  /** If `failedAt` is an end that is shut in, points that show the space round it. */
  enclosure?: WorldPoint[];
}

const REPLAY_SECONDS = 4;
/** The server traces no more cells than this. */
const MOST_TRACED = 65_536;

const LINES = [
  { flag: "raw", label: "Raw", colour: PALETTE.raw, pixels: 2 },
  { flag: "smoothed", label: "Smoothed", colour: PALETTE.smoothed, pixels: 6 },
  { flag: "curve", label: "Curve", colour: PALETTE.curve, pixels: 3 },
] as const;

function colourOfTurn(share: number): Color {
  return PALETTE.expandedFirst.clone().lerp(PALETTE.expandedLast, share);
}

/** Draws what a search did, and plays it back. */
export class PathDrawing {
  readonly controls;
  private readonly lines;
  private readonly failedLine;
  private readonly failure;
  private readonly cells;
  private readonly enclosure;
  private readonly craft;
  private readonly ghost;
  private readonly explainCells;
  private readonly explainLines;
  private readonly progress = Object.assign(input("range"), {
    max: "1",
    step: "any",
    value: "1",
    ariaLabel: "Expanded so far",
  });
  private outcome: Outcome | undefined;
  private expanded = 0;

  constructor(private readonly viewer: Viewer) {
    const { stage, settings, legend } = viewer;
    this.lines = LINES.map((line, order) => ({
      ...line,
      strokes: new Strokes(stage, line.pixels, 1 + order),
    }));
    this.failedLine = new Strokes(stage, 4, 4);
    this.failure = new Marker(stage, "!", PALETTE.failure, { raised: true });
    this.cells = new BoxBatch(stage, { faces: 0.035, edges: 0.55 });
    this.enclosure = new BoxBatch(stage, { faces: 0.6, edges: 0.8, xray: true });
    this.craft = new Craft(stage);
    this.ghost = new Marker(stage, "●", PALETTE.craft);
    this.explainLines = legend.place();
    this.explainCells = legend.place();

    const fields = new Fields(settings);
    const replay = button("Replay", () => {
      settings.set({ expanded: true });
      this.progress.value = "0";
      stage.animate(this.replay);
    });
    this.progress.addEventListener("input", () => this.showProgress());
    this.controls = element(
      "div",
      "",
      row(fields.check("expanded", "Cells"), ...LINES.map(({ flag, label }) => fields.check(flag, label))),
      row(
        button("Fly it", () => this.craft.launch()),
        replay,
        this.progress,
      ),
    );
    settings.watch(["expanded", "raw", "smoothed", "curve"], () => this.show(this.outcome));
    settings.watch(["ahead"], () => this.showGhost());
  }

  /**
   * Call for a new query. Shows all its cells, and launches the craft unless the user prefers reduced motion.
   */
  rewind(): void {
    this.progress.value = "1";
    if (!prefersStillness()) this.craft.launch();
  }

  show(outcome?: Outcome): void {
    const { settings, space } = this.viewer;
    const { path, curved, partial, failedAt, culprit, enclosure } = outcome ?? {};
    const { cells = [], rawPoints = [] } = (partial ?? path)?.trace ?? {};
    const inGrid = (points: WorldPoint[] = []) => points.map((point) => space.toGrid(point));
    // An aircraft's path is a curve already.
    const isAircraft = path?.curve !== undefined;
    const hasRaw = rawPoints.length > 0 && !partial && !isAircraft && path?.links.length === 0;
    const lines = {
      raw: hasRaw ? [inGrid(rawPoints)] : [],
      smoothed: isAircraft || partial ? [] : stretchesOf(space, path),
      curve: isAircraft ? [...stretchesOf(space, path), ...wingsOf(space, path)] : stretchesOf(space, curved),
    };
    this.outcome = outcome;
    this.controls.hidden = !outcome;

    const list = [];
    for (const { flag, label, colour, strokes } of this.lines) {
      const isShown = settings.now[flag] && lines[flag].length > 0;
      strokes.show(isShown ? lines[flag].map((points) => ({ points, colour })) : []);
      if (isShown) list.push({ colour, label: label.toLowerCase() });
    }
    const mark =
      culprit ??
      (enclosure?.length ? "the space that is shut in" : partial ? "as near as it gets" : "where it fails");
    if (failedAt) list.push({ colour: PALETTE.failure, label: mark });
    this.failedLine.show([{ points: inGrid(partial?.points), colour: PALETTE.failure }]);
    this.failure.place(failedAt && space.toGrid(failedAt));
    this.explainLines(list.length > 0 ? { title: "Path", list } : undefined);
    const flown = curved ?? path;
    const times = flown?.times.length ? flown.times.map((time) => time - (flown.times[0] ?? 0)) : undefined;
    this.craft.follow(inGrid(flown?.points), flown?.curve?.times ?? times);
    this.showGhost();

    const dots = new BoxList();
    for (const min of inGrid(enclosure)) dots.add({ min, max: min.clone().addScalar(0.5) }, PALETTE.failure);
    this.enclosure.show(dots);
    const boxes = new BoxList();
    if (settings.now.expanded)
      cells.forEach((cell, i) => boxes.add(space.boxToGrid(cell), colourOfTurn(i / cells.length)));
    this.cells.show(boxes);
    this.expanded = boxes.count;
    this.showProgress();
  }

  /** Marks where a timed path is at the time of the timetable's slider. */
  private showGhost(): void {
    const { space, settings } = this.viewer;
    this.ghost.place(positionAt(space, (settings.now.depart ?? 0) + settings.now.ahead, this.outcome?.path));
  }

  private readonly replay = (seconds: number): boolean => {
    this.progress.valueAsNumber += seconds / REPLAY_SECONDS;
    this.showProgress();
    return this.progress.valueAsNumber < 1;
  };

  private showProgress(): void {
    const shown = Math.round(this.progress.valueAsNumber * this.expanded);
    this.cells.showFirst(shown);
    const note = shown < this.expanded ? `${count(shown)} of ${count(this.expanded)}` : count(shown);
    const scale = ["first", "", "", "last"].map((label, i) => ({ colour: colourOfTurn(i / 3), label }));
    const { expansions = 0 } = this.outcome?.partial ?? this.outcome?.path ?? {};
    const warning =
      this.expanded >= MOST_TRACED && expansions > this.expanded
        ? `These are the first of ${count(expansions)}.`
        : "";
    this.explainCells(this.expanded > 0 ? { title: "Expanded cells", note, scale, warning } : undefined);
  }
}
