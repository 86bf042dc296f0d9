import { BufferGeometry, Float32BufferAttribute, Vector3, type Color, type Raycaster } from "three";
import { Things_Role, type Things_Thing } from "../../generated/airlane/v1/inspection_pb";
import { Failure_Cause, type Failure } from "../../generated/airlane/v1/paths_pb";
import { inspect } from "../bridge";
import { Chore } from "../chore";
import { PALETTE, series } from "../stage/palette";
import { ShapeBatch, UNIT_BOX } from "../stage/shape_batch";
import { count, several } from "../ui/format";
import type { Entry } from "../ui/legend";
import type { Viewer } from "../viewer";

const ROLES = [
  { role: Things_Role.OBSTACLE, flag: "obstacles", title: "Obstacles", opacity: 1 },
  { role: Things_Role.BODY, flag: "bodies", title: "Bodies", opacity: 1 },
  { role: Things_Role.ZONE, flag: "zones", title: "Zones", opacity: 0.2 },
  { role: Things_Role.HOLE, flag: "holes", title: "Holes", opacity: 0.07 },
] as const;

const MOST_TAGS_LISTED = 8;

export function isCulprit({ role, name }: Things_Thing, failure?: Failure): boolean {
  return (
    name === failure?.name &&
    ((failure.cause === Failure_Cause.OBSTACLE && role === Things_Role.OBSTACLE) ||
      (failure.cause === Failure_Cause.BODY && role === Things_Role.BODY))
  );
}

/** Draws the world's obstacles, bodies, zones and holes. */
export class Things {
  private readonly layers;
  private readonly faces = new Map<bigint, BufferGeometry>();
  private readonly facesLoading = new Chore(() => this.loadFaces(), 100);
  // A tag keeps its colour for as long as the page is open.
  private readonly tags = new Map<string, Color>();
  private otherTags = 0;
  private highlighted: string | undefined;
  private blamed: Failure | undefined;

  constructor(private readonly viewer: Viewer) {
    const { stage, legend, settings, world } = viewer;
    this.layers = ROLES.map((each) => ({
      ...each,
      batch: new ShapeBatch<Things_Thing>(stage, { opacity: each.opacity }),
      explain: legend.place(),
    }));
    settings.watch(
      ROLES.map((each) => each.flag),
      () => this.show(),
    );
    world.changed.listen(() => this.show());
    viewer.blamed.listen((failure) => {
      const isSame = failure?.name === this.blamed?.name;
      this.blamed = failure;
      if (!isSame) this.show();
    });
  }

  obstacleUnder(caster: Raycaster): Things_Thing | undefined {
    return this.layers[0]?.batch.pick(caster);
  }

  highlight(obstacle: string | undefined): void {
    this.highlighted = obstacle;
    this.show();
  }

  private show(): void {
    const { settings, world } = this.viewer;
    const { things, omitted, hiddenObjects } = world.things;
    for (const { role, flag, title, batch, explain } of this.layers) {
      const shown = settings.now[flag] ? things.filter((thing) => thing.role === role) : [];
      // Sort by tag, so that tags get the same colours each time.
      shown.sort((a, b) => Number(a.tag > b.tag) - Number(a.tag < b.tag));
      for (const thing of shown) this.add(thing, batch);
      batch.show();
      const warning = omitted > 0 && shown.length >= 4096 ? "The world has more than are drawn." : "";
      const hidden = role === Things_Role.HOLE && settings.now[flag] ? hiddenObjects : 0;
      const total = shown.length + hidden;
      explain(total > 0 ? { title, note: count(total), ...this.keyTo(role, shown), warning } : undefined);
    }
  }

  private keyTo(role: Things_Role, shown: Things_Thing[]): Pick<Entry, "colour" | "list"> {
    if (role === Things_Role.OBSTACLE) {
      const disabled = { colour: PALETTE.disabled, label: "disabled" };
      return { colour: PALETTE.obstacle, list: shown.some((thing) => thing.disabled) ? [disabled] : [] };
    }
    if (role === Things_Role.HOLE) {
      const { hiddenObjects } = this.viewer.world.things;
      const hidden = { colour: PALETTE.sky, label: `${several(hiddenObjects, "object")} switched off` };
      return { colour: PALETTE.hole, list: hiddenObjects > 0 ? [hidden] : [] };
    }
    const tags = [...new Set(shown.map((thing) => thing.tag))].slice(0, MOST_TAGS_LISTED);
    return {
      list: tags.map((tag) => ({ colour: this.tags.get(tag) ?? PALETTE.level, label: tag || "no tag" })),
    };
  }

  /**
   * If a tag's first shape is a sphere with a layer's radius, the tag gets the colour of that layer's tracked
   * paths.
   */
  private colourOfTag({ tag, form }: Things_Thing): Color {
    const known = this.tags.get(tag);
    if (known) return known;
    const { radii } = this.viewer.space.outline;
    const shape = form.case === "shape" ? form.value.kind : undefined;
    const layer = shape?.case === "sphere" ? radii.indexOf(shape.value.radius) : -1;
    const isFree = layer >= 0 && ![...this.tags.values()].includes(series(layer));
    const colour = series(isFree ? layer : radii.length + this.otherTags++);
    this.tags.set(tag, colour);
    return colour;
  }

  private colourOf(thing: Things_Thing): Color {
    const isBlamed = isCulprit(thing, this.blamed);
    if (thing.role === Things_Role.HOLE) return PALETTE.hole;
    if (thing.role !== Things_Role.OBSTACLE) return isBlamed ? PALETTE.failure : this.colourOfTag(thing);
    const usual = thing.disabled ? PALETTE.disabled : PALETTE.obstacle;
    const colour = isBlamed ? PALETTE.failure : usual;
    return thing.name === this.highlighted ? colour.clone().lerp(PALETTE.selected, 0.45) : colour;
  }

  add(thing: Things_Thing, batch: ShapeBatch<Things_Thing>): void {
    const { space } = this.viewer;
    const colour = this.colourOf(thing);
    const frame = space.frameOf(thing.pose);
    const place = (geometry: BufferGeometry, size: Vector3): void => {
      batch.add(geometry, frame.clone().scale(size), colour, thing);
    };
    if (thing.form.case === "facesKey") {
      const geometry = this.faces.get(thing.form.value);
      if (geometry) place(geometry, new Vector3(1, 1, 1));
      else this.facesLoading.repeat();
      return;
    }
    const shape = thing.form.value?.kind;
    if (shape?.case === "box" && shape.value.size) {
      place(UNIT_BOX, new Vector3().copy(shape.value.size).multiplyScalar(space.toVoxels(1)));
    } else if (shape?.case === "sphere" || shape?.case === "capsule") {
      const half = shape.case === "capsule" ? space.toVoxels(shape.value.length) / 2 : 0;
      const end = (y: number): Vector3 => new Vector3(0, y, 0).applyMatrix4(frame);
      batch.addRound(end(-half), end(half), space.toVoxels(shape.value.radius), colour, thing);
    }
  }

  /** Fetches each hull and mesh once, and drops those that are no longer used. */
  private async loadFaces(): Promise<void> {
    const used = new Set<bigint>();
    for (const { role, name, form } of this.viewer.world.things.things) {
      if (form.case !== "facesKey") continue;
      used.add(form.value);
      if (this.faces.has(form.value)) continue;
      const { triangles, facesKey } = await inspect("faces", { role, name });
      this.faces.set(
        facesKey,
        new BufferGeometry().setAttribute("position", new Float32BufferAttribute(triangles, 3)),
      );
    }
    for (const [key, geometry] of this.faces) {
      if (!used.has(key) && this.faces.delete(key)) geometry.dispose();
    }
    this.show();
  }
}
