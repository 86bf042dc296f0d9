import { PathStatus, type Path } from "../../generated/airlane/v1/paths_pb";
import { findPath, inspect, pages } from "../bridge";
import { Chore, sleep } from "../chore";
import { CHOICES } from "../settings";
import { element } from "../ui/dom";
import { count, duration, length } from "../ui/format";
import type { Viewer } from "../viewer";
import { QUERY_SETTINGS, queryOf } from "./path_query";

const SETTLE_MS = 200;

const COLUMNS = ["Graph", "Cells", "Expanded", "Time", "Length"];
const TITLES = { boxes: "Boxes", leaves: "Leaves", voxels: "Grid" };
type Graph = keyof typeof TITLES;

function figuresOf(path: Path): string[] {
  const outcome =
    path.status === PathStatus.BUDGET_EXHAUSTED
      ? "gave up"
      : path.status === PathStatus.PARTIAL
        ? "partial"
        : "none";
  return [
    count(path.expansions),
    duration(path.searchTime),
    path.status === PathStatus.COMPLETE ? length(path.length) : outcome,
  ];
}

/** The same search on merged boxes, on the octree's leaves and on a uniform grid, if it is a plain one. */
export class GraphTable {
  private readonly body = element("tbody");
  private readonly caption = element("caption", "help");
  readonly element = element(
    "table",
    "",
    this.caption,
    element("thead", "", element("tr", "", ...COLUMNS.map((title) => element("th", "", title)))),
    this.body,
  );
  private paths: [Graph, Path][] = [];
  private revision = 0n;
  private readonly searching: Chore;
  // The number of nodes in each graph, by layer.
  private readonly censuses = new Map<number, Record<Graph, number> & { revision: bigint }>();
  private readonly counting = new Chore(() => this.takeCensus());

  constructor(private readonly viewer: Viewer) {
    this.searching = new Chore((isStale) => this.search(isStale), viewer.setup.live ? 1500 : 0);
    viewer.settings.watch(QUERY_SETTINGS, () => {
      this.element.ariaBusy = "true";
      this.searching.restart();
    });
    viewer.world.recovered.listen(this.searching.restart);
    viewer.world.lost.listen(() => (this.element.ariaBusy = "true"));
    viewer.world.changed.listen(() => {
      this.searching.repeat();
      // A live game changes its world too often to dim the figures, or to count again, each time. The caption
      // says how old they are instead.
      if (viewer.setup.live) return;
      this.element.ariaBusy = "true";
      this.censuses.clear();
    });
    this.show();
  }

  private async search(isStale: () => boolean): Promise<void> {
    const { settings, space, world } = this.viewer;
    await sleep(SETTLE_MS);
    const { now } = settings;
    const { revision } = world;
    const paths: [Graph, Path][] = [];
    try {
      for (const graph of now.locomotion === "walk" ? (["boxes"] as const) : CHOICES.graph) {
        const query = queryOf({ ...now, graph }, space);
        const isPlain = !query?.curve && !query?.departure && !query?.links;
        if (query && isPlain && !isStale()) paths.push([graph, await findPath(query)]);
      }
    } finally {
      if (!isStale()) {
        this.paths = paths;
        this.revision = revision;
        this.element.ariaBusy = "false";
        this.show();
      }
    }
  }

  private show(): void {
    const { settings, space } = this.viewer;
    const { locomotion, walker, radius, graph: chosen } = settings.now;
    const walks = locomotion === "walk";
    const census = this.censuses.get(space.layerFor(radius));
    const rows = this.paths.map(([graph, path]) => {
      const cells = walks ? Number(space.outline.slabs[walker]) : census?.[graph];
      if (cells === undefined) this.counting.repeat();
      const figures = [cells === undefined ? "…" : count(cells), ...figuresOf(path)];
      return element(
        "tr",
        !walks && graph === chosen ? "chosen" : "",
        element("th", "", walks ? "Ground" : TITLES[graph]),
        ...figures.map((text) => element("td", "", text)),
      );
    });
    const counted = census && !walks ? `, and counted at ${census.revision}` : "";
    this.caption.textContent = this.viewer.setup.live
      ? `Searched at revision ${this.revision}${counted}`
      : "";
    this.body.replaceChildren(...rows);
    this.element.hidden = rows.length === 0;
  }

  private async takeCensus(): Promise<void> {
    const layer = this.viewer.space.layerFor(this.viewer.settings.now.radius);
    if (this.censuses.has(layer)) return;
    const sums = { boxes: 0, leaves: 0, voxels: 0, revision: 0n };
    for await (const page of pages((next) => inspect("census", { layer, page: next }))) {
      for (const graph of CHOICES.graph) sums[graph] += Number(page[graph]);
      sums.revision = page.revision;
    }
    this.censuses.set(layer, sums);
    this.show();
  }
}
