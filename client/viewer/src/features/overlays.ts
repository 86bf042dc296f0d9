import { Box3, Vector3, type Ray } from "three";
import { inspect, pages } from "../bridge";
import { Chore } from "../chore";
import type { Values } from "../settings";
import { plain } from "../space";
import { BoxBatch, BoxList } from "../stage/box_batch";
import { series } from "../stage/palette";
import { SECTION_SETTINGS } from "../stage/stage";
import { addControls, element } from "../ui/dom";
import { Fields } from "../ui/fields";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";
import { forEachCell, OVERLAY_KINDS, type Cells, type OverlayKind } from "./overlay_kinds";

const MOST_CELLS = 200_000;
const MOST_VOLUMES_LISTED = 12;
const LEAST_SIDE = 16;
const TILES = { faces: 0.35, edges: 0.9, xray: false };

/** The part of the map that the overlays list. */
interface Extent {
  box: Box3;
  /** Set if the overlays show only the section plane: that plane, as a flat box. */
  slice?: Box3;
}

function extentOf({ settings, space, stage }: Viewer): Extent {
  const box = space.bounds.clone().expandByScalar(1);
  const { section } = stage;
  if (settings.now.extent === "near") {
    const side = Math.max(LEAST_SIDE, Math.round(stage.camera.position.distanceTo(stage.target) / 3));
    box.setFromCenterAndSize(stage.target.clone().round(), new Vector3().setScalar(side));
  }
  if (settings.now.extent !== "slice" || !section) return { box };
  box.min[section.axis] = box.max[section.axis] = section.at;
  return { box, slice: box };
}

class Overlay {
  cells: Cells = { corners: [], values: [] };
  extent: Extent = { box: new Box3() };
  readonly loading: Chore;
  private readonly batches: BoxBatch[];
  private readonly explain;

  constructor(
    private readonly viewer: Viewer,
    readonly kind: OverlayKind,
  ) {
    this.batches = kind.looks.map((look) => new BoxBatch(viewer.stage, look));
    this.explain = viewer.legend.place();
    this.loading = new Chore((isStale) => this.load(isStale), 250);
  }

  private async load(isStale: () => boolean): Promise<void> {
    const { settings, space } = this.viewer;
    const { flag, title, kind, allLevels } = this.kind;
    const { layer, walker, finest, coarsest, [flag]: isOn } = settings.now;
    if (!isOn || (flag === "ground" && space.outline.walkers.length === 0)) {
      this.cells = { corners: [], values: [] };
      for (const batch of this.batches) batch.show();
      this.explain();
      return;
    }
    if (this.cells.values.length === 0) this.explain({ title, note: "loading" });
    const extent = extentOf(this.viewer);
    const request = {
      kind,
      layer: flag === "ground" ? walker : layer,
      within: { low: plain(extent.box.min), high: plain(extent.box.max) },
      ...(allLevels ? {} : { finestLevel: finest, coarsestLevel: coarsest }),
    };
    const found: Cells[] = [];
    let room = MOST_CELLS;
    let isWhole = true;
    for await (const page of pages((next) => inspect("cells", { ...request, page: next }))) {
      if (isStale()) return;
      found.push(page);
      room -= page.values.length;
      isWhole = page.nextPage === 0n;
      if (room <= 0) break;
    }
    this.cells = {
      corners: found.flatMap((page) => page.corners),
      values: found.flatMap((page) => page.values),
    };
    this.extent = extent;
    this.show(isWhole);
  }

  private show(isWhole: boolean): void {
    const { title, looks, tiles, paint } = this.kind;
    const { slice } = this.extent;
    const { space, settings } = this.viewer;
    const { lists, entry } = paint(this.cells, {
      root: space.outline.rootLevel,
      finest: settings.now.finest,
    });
    looks.forEach((look, i) => {
      this.batches[i]?.restyle(slice && tiles ? { ...TILES, kept: slice } : look);
      this.batches[i]?.show(lists[i]);
    });
    const warning = isWhole ? "" : "Only a part is drawn. Narrow the extent or the levels.";
    this.explain({ title, note: count(this.cells.values.length), warning, ...entry });
  }
}

export interface NodeHit {
  point: Vector3;
  level: number;
}

/** The navigation data of one layer, fetched by extent and level. */
export class Overlays {
  private readonly overlays: Overlay[];

  constructor(private readonly viewer: Viewer) {
    const { settings, world } = viewer;
    this.overlays = OVERLAY_KINDS.map((kind) => new Overlay(viewer, kind));
    for (const { kind, loading } of this.overlays) {
      settings.watch([kind.flag, "layer", "walker", "finest", "coarsest", "extent"], loading.restart);
    }
    const follow = (extent: Values["extent"]) => (): void => {
      if (settings.now.extent === extent) this.refresh();
    };
    settings.watch(SECTION_SETTINGS, follow("slice"));
    settings.watch(["eye", "target"], follow("near"));
    world.recovered.listen(this.refresh);
    addVolumes(viewer);
    addOverlayControls(viewer);
  }

  readonly refresh = (): void => {
    for (const overlay of this.overlays) overlay.loading.repeat();
  };

  /**
   * Picks a drawn node on the ray, closer than `far`: the nearest solid node or tile, or else the smallest
   * free node.
   */
  pick(ray: Ray, far: number): NodeHit | undefined {
    let best: (NodeHit & { distance: number; isWire: boolean }) | undefined;
    const entry = new Vector3();
    for (const { kind, cells, extent } of this.overlays.filter((each) =>
      ["free", "solid"].includes(each.kind.flag),
    )) {
      const tiles = kind.tiles ? extent.slice : undefined;
      const isWire = kind.flag === "free" && !tiles;
      forEachCell(cells, (box, level) => {
        if (
          box.intersect(tiles ?? this.viewer.stage.lighting.kept).isEmpty() ||
          !ray.intersectBox(box, entry)
        )
          return;
        const distance = entry.distanceTo(ray.origin);
        const order = best
          ? Number(isWire) - Number(best.isWire) ||
            (isWire ? level - best.level : 0) ||
            distance - best.distance
          : -1;
        if (distance <= far && order < 0)
          best = { point: box.getCenter(new Vector3()), level, distance, isWire };
      });
    }
    return best;
  }
}

function addVolumes({ space, stage, settings, legend }: Viewer): void {
  const volumes = space.outline.plan?.volumes ?? [];
  const boxes = new BoxList();
  volumes.forEach(({ bounds }, i) => boxes.add(space.boxToGrid(bounds), series(i)));
  const list = volumes.slice(0, MOST_VOLUMES_LISTED).map(({ name, voxelSize }, i) => ({
    colour: series(i),
    label: `${name} (voxel ${voxelSize})`,
  }));
  const batch = new BoxBatch(stage, { faces: 0.08, edges: 1, xray: true, uncut: true });
  const explain = legend.place();
  settings.watch(["volumes"], (now) => {
    batch.show(now.volumes ? boxes : undefined);
    explain(now.volumes ? { title: "Volumes", note: count(volumes.length), list } : undefined);
  });
}

function addOverlayControls({ settings, space, setup }: Viewer): void {
  const fields = new Fields(settings);
  const hasWalkers = space.outline.walkers.length > 0;
  const ground = element("fieldset", "", fields.check("ground", "Walkable"));
  ground.disabled = !hasWalkers;
  ground.title = hasWalkers ? "" : "The map was baked without --walker";
  const extent = fields.choice("extent", "Extent", ["Whole map", "Middle of the view", "Section plane"]);
  addControls(
    "Overlays",
    true,
    fields.index(
      "layer",
      "Layer",
      space.outline.radii.map((radius) => `radius ${radius}`),
    ),
    element(
      "div",
      "checks",
      fields.check("free", "Free nodes"),
      fields.check("solid", "Solid nodes"),
      fields.check("boxes", "Boxes"),
      fields.check("portals", "Portals"),
      fields.check("regions", "Regions"),
      ground,
      fields.check("volumes", "Volumes"),
      fields.check("zones", "Zones"),
      fields.check("obstacles", "Obstacles"),
      ...(space.outline.tiles.length > 0 ? [fields.check("tiles", "Tiles")] : []),
      ...(setup.live
        ? [
            fields.check("bodies", "Bodies"),
            fields.check("schedules", "Schedules"),
            fields.check("holes", "Holes"),
            fields.check("links", "Links"),
            fields.check("agents", "Agents"),
            fields.check("routes", "Agents' paths"),
            fields.check("flights", "Tracked paths"),
          ]
        : []),
    ),
    fields.slider("finest", "Finest level"),
    fields.slider("coarsest", "Coarsest"),
    extent,
  );
  // Each of these settings shows nothing by itself, so choosing it also changes the setting that it depends
  // on.
  settings.watch(["extent"], (now) => {
    if (now.extent === "slice" && now.section === "off")
      settings.set({ section: space.up.y === 1 ? "y" : "z" });
  });
  settings.watch(["section"], (now) => {
    if (now.extent === "slice" && now.section === "off") settings.set({ extent: "all" });
  });
  settings.watch(["finest"], (now) => settings.set({ coarsest: Math.max(now.coarsest, now.finest) }));
  settings.watch(["coarsest"], (now) => settings.set({ finest: Math.min(now.coarsest, now.finest) }));
}
