import { Box3, BufferGeometry, Float32BufferAttribute, Mesh, Vector3 } from "three";
import type { Scenery_Answer } from "../../generated/airlane/v1/inspection_pb";
import { inspect } from "../bridge";
import { Chore } from "../chore";
import { BoxBatch, BoxList } from "../stage/box_batch";
import type { Cameras } from "../stage/cameras";
import { PALETTE } from "../stage/palette";
import { ShapeBatch } from "../stage/shape_batch";
import { addControls, button, element, row } from "../ui/dom";
import { Fields } from "../ui/fields";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";

// Drawing more pieces than this would overwhelm a laptop.
const MOST_PIECES = 3_000_000;
const MARGIN = 8;
const HEIGHT_SHADE = 0.5;

/** The level itself. It is drawn as its pages arrive. */
class Scenery {
  private readonly meshes: Mesh[] = [];
  private readonly blocks = new BoxList();
  private readonly rounds: number[][] = [];
  private readonly blockBatch;
  private readonly roundBatch;
  private readonly material;
  private readonly explain;
  private readonly extent = new Box3();
  private pieces = 0;
  private nextPage: bigint | undefined = 0n;

  constructor(
    private readonly viewer: Viewer,
    private readonly cameras: Cameras,
  ) {
    const { stage, legend, settings, world } = viewer;
    this.blockBatch = new BoxBatch(stage, { faces: 1, edges: 0, heightShade: HEIGHT_SHADE });
    this.roundBatch = new ShapeBatch(stage, { heightShade: HEIGHT_SHADE });
    this.material = Object.assign(stage.lighting.material({ heightShade: HEIGHT_SHADE }), {
      polygonOffset: true,
      polygonOffsetFactor: 1,
      polygonOffsetUnits: 8,
    });
    this.explain = legend.place();
    const loading = new Chore(() => this.load());
    world.recovered.listen(loading.repeat);
    loading.repeat();
    settings.watch(["level"], () => this.show());
  }

  private async load(): Promise<void> {
    while (this.nextPage !== undefined && this.pieces < MOST_PIECES) {
      const page: Scenery_Answer = await inspect("scenery", { page: this.nextPage });
      this.nextPage = page.nextPage === 0n ? undefined : page.nextPage;
      this.take(page);
      this.show();
    }
    if (this.extent.isEmpty()) return;
    const { stage, space, settings } = this.viewer;
    const occupied = this.extent.clone().expandByScalar(MARGIN).intersect(space.bounds);
    if (occupied.isEmpty() || occupied.equals(stage.occupied)) return;
    stage.occupied.copy(occupied);
    if (!settings.now.eye) this.cameras.showAll();
  }

  private take({ triangles, rounds, blocks }: Scenery_Answer): void {
    if (triangles.length > 0) {
      const mesh = new Mesh(
        new BufferGeometry().setAttribute("position", new Float32BufferAttribute(triangles, 3)),
        this.material,
      );
      this.meshes.push(mesh);
      this.viewer.stage.add(mesh);
    }
    for (const points of [triangles, blocks]) this.extent.union(new Box3().setFromArray(points));
    for (let at = 0; at < rounds.length; at += 7) {
      this.rounds.push(rounds.slice(at, at + 7));
      this.extent.union(
        new Box3().setFromArray(rounds.slice(at, at + 6)).expandByScalar(rounds[at + 6] ?? 0),
      );
    }
    for (let i = 0; i < blocks.length / 6; i++) this.blocks.addCorners(blocks, i, PALETTE.level);
    this.pieces += triangles.length / 9 + rounds.length / 7 + blocks.length / 6;
  }

  private show(): void {
    const shown = this.viewer.settings.now.level;
    for (const mesh of this.meshes) mesh.visible = shown;
    for (const round of shown ? this.rounds : []) {
      this.roundBatch.addRound(
        new Vector3().fromArray(round),
        new Vector3().fromArray(round, 3),
        round[6] ?? 0,
        PALETTE.level,
      );
    }
    this.roundBatch.show();
    this.blockBatch.show(shown ? this.blocks : undefined);
    const isCutShort = this.nextPage !== undefined && this.pieces >= MOST_PIECES;
    const note =
      this.nextPage === undefined || isCutShort
        ? `${count(this.pieces)} ${this.pieces === 1 ? "piece" : "pieces"}`
        : "loading";
    const warning = isCutShort ? "The rest is too much to draw. Solid nodes show all of it." : "";
    this.explain(shown ? { title: "Level", colour: PALETTE.level, note, warning } : undefined);
  }
}

export function addScenery(viewer: Viewer, cameras: Cameras): void {
  const { stage, settings, space } = viewer;
  new Scenery(viewer, cameras);
  new BoxBatch(stage, { faces: 0, edges: 1, uncut: true }).show(
    new BoxList().add(space.bounds, PALETTE.bounds),
  );

  const fields = new Fields(settings);
  const cut = element(
    "div",
    "",
    fields.slider("cut", "Cut at", "%"),
    fields.check("flip", "Keep the other side"),
  );
  const help = element("p", "help");
  addControls(
    "View",
    true,
    fields.choice("camera", "Camera", ["Orbit", "Fly through"]),
    help,
    fields.choice("section", "Section", ["None", "Across x", "Across y", "Across z"]),
    cut,
    row(
      button("Show all", () => cameras.showAll()),
      fields.check("level", "Level"),
    ),
  );
  settings.watch(["section", "camera"], (now) => {
    cut.hidden = now.section === "off";
    help.textContent = now.camera === "fly" ? "Drag looks; W A S D Q E fly." : "Drag turns; right-drag pans.";
  });
}
