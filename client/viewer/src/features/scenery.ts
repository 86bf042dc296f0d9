import { Box3, type Material } from "three";
import { inspect, pages } from "../bridge";
import { Chore } from "../chore";
import { BoxBatch, BoxList } from "../stage/box_batch";
import type { Cameras } from "../stage/cameras";
import { Model } from "../stage/model";
import { PALETTE } from "../stage/palette";
import { ShapeBatch } from "../stage/shape_batch";
import { several } from "../ui/format";
import type { Viewer } from "../viewer";

// Drawing more pieces than this would overwhelm a laptop.
const MOST_PIECES = 3_000_000;
const MARGIN = 8;
const FINISH = { heightShade: 0.5 };
/** Stands for the level itself among the names of the parts. */
const LEVEL = "";

/** Each is also the name of a colour. A tile counts as the level. */
type Kind = "level" | "part" | "ship";

interface Source {
  key: bigint;
  kind: Kind;
}

/** The level and its parts, as the holes leave them. Each is fetched again when its key changes. */
export class Scenery {
  private readonly shown = new Map<string, { kind: Kind; model: Model; key?: bigint }>();
  private readonly materials: Record<Kind, Material>;
  private readonly blocks;
  private readonly stillRounds;
  private readonly movingRounds;
  private readonly explain;
  private readonly tiles;
  private hasLoaded = false;

  constructor(
    private readonly viewer: Viewer,
    private readonly cameras: Cameras,
  ) {
    const { stage, legend, settings, space, world } = viewer;
    const material = (kind: Kind): Material =>
      Object.assign(stage.lighting.material({ ...FINISH, colour: PALETTE[kind] }), {
        polygonOffset: true,
        polygonOffsetFactor: 1,
        polygonOffsetUnits: 8,
      });
    this.materials = { level: material("level"), part: material("part"), ship: material("ship") };
    this.blocks = new BoxBatch(stage, { faces: 1, edges: 0, ...FINISH });
    this.stillRounds = new ShapeBatch(stage, FINISH);
    this.movingRounds = new ShapeBatch(stage, FINISH);
    this.tiles = new Set(space.outline.tiles.map((tile) => tile.name));
    this.explain = legend.place();
    new BoxBatch(stage, { faces: 0, edges: 1, uncut: true }).show(
      new BoxList().add(space.bounds, PALETTE.bounds),
    );

    const loading = new Chore(() => this.load());
    world.changed.listen(() => {
      loading.repeat();
      this.moveShips();
    });
    settings.watch(["level"], () => this.show());
  }

  private sources(): Map<string, Source> {
    const { sceneryKey, parts } = this.viewer.world.things;
    const sources = new Map<string, Source>([[LEVEL, { key: sceneryKey, kind: "level" }]]);
    for (const { name, moving, sceneryKey: key } of parts) {
      sources.set(name, { key, kind: moving ? "ship" : this.tiles.has(name) ? "level" : "part" });
    }
    return sources;
  }

  private get pieces(): number {
    return [...this.shown.values()].reduce((sum, { model }) => sum + model.pieces, 0);
  }

  private async load(): Promise<void> {
    const sources = this.sources();
    const gone = [...this.shown].filter(([name]) => !sources.has(name));
    const stale = [...sources].filter(([name, { key }]) => this.shown.get(name)?.key !== key);
    if (gone.length + stale.length === 0) return;
    for (const [name, { model }] of gone) {
      model.dispose();
      this.shown.delete(name);
    }
    for (const [name, source] of stale) await this.fetch(name, source);
    this.measure();
    this.hasLoaded = true;
    this.show();
  }

  /** The level is first drawn as its pages arrive. Any other model replaces the old one once it is whole. */
  private async fetch(name: string, { key, kind }: Source): Promise<void> {
    const model = new Model(this.materials[kind], PALETTE[kind]);
    const room = MOST_PIECES - this.pieces + (this.shown.get(name)?.model.pieces ?? 0);
    const put = (wholeKey?: bigint): void => {
      const old = this.shown.get(name)?.model;
      if (old !== model) old?.dispose();
      this.shown.set(name, { kind, model, key: wholeKey });
      model.group.visible = kind !== "ship" && this.viewer.settings.now.level;
      this.viewer.stage.add(model.group);
    };
    for await (const page of room > 0
      ? pages((next) => inspect("scenery", { part: name, page: next }))
      : []) {
      model.take(page);
      if (model.pieces >= room) break;
      if (this.hasLoaded || name !== LEVEL) continue;
      put();
      this.show();
    }
    put(key);
  }

  /** Tells the stage which part of the map has something in it. Any of a map of tiles may have. */
  private measure(): void {
    const { stage, space, settings } = this.viewer;
    const extent = new Box3();
    for (const { kind, model } of this.shown.values()) if (kind !== "ship") extent.union(model.extent);
    const occupied = extent.expandByScalar(MARGIN).intersect(space.bounds);
    if (occupied.isEmpty() || this.tiles.size > 0) return;
    stage.occupied.copy(occupied);
    if (!this.hasLoaded && !settings.now.eye) this.cameras.frameMap();
  }

  private moveShips(): void {
    const { world, space, settings } = this.viewer;
    const ships = world.things.parts.filter((part) => part.moving);
    for (const { name, pose } of ships) {
      const { kind, model } = this.shown.get(name) ?? {};
      if (kind !== "ship" || !model) continue;
      model.group.matrix.copy(space.frameOf(pose));
      model.group.visible = settings.now.level;
      if (settings.now.level) model.addRoundsTo(this.movingRounds);
    }
    this.movingRounds.show();
  }

  private show(): void {
    const isOn = this.viewer.settings.now.level;
    const all = [...this.shown.values()];
    for (const { kind, model } of all) {
      model.group.visible = isOn;
      if (isOn && kind !== "ship") model.addRoundsTo(this.stillRounds);
    }
    this.stillRounds.show();
    this.blocks.show(isOn ? this.shown.get(LEVEL)?.model.blocks : undefined);
    this.moveShips();

    const { pieces } = this;
    const list = (
      [
        ["part", "still part"],
        ["ship", "moving part"],
      ] as const
    ).flatMap(([kind, noun]) => {
      const parts = all.filter((each) => each.kind === kind).length;
      return parts > 0 ? [{ colour: PALETTE[kind], label: several(parts, noun) }] : [];
    });
    const note = this.hasLoaded ? several(pieces, "piece") : "loading";
    const warning = pieces >= MOST_PIECES ? "The rest is too much to draw. Solid nodes show all of it." : "";
    this.explain(isOn ? { title: "Level", colour: PALETTE.level, note, list, warning } : undefined);
  }
}
