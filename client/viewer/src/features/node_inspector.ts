import { Box3, Vector3 } from "three";
import {
  OctreeNode_Fill,
  type NodeFamily_Answer,
  type OctreeNode,
} from "../../generated/airlane/v1/inspection_pb";
import { inspect } from "../bridge";
import { Chore } from "../chore";
import { plain, spell } from "../space";
import { BoxBatch, BoxList } from "../stage/box_batch";
import { PALETTE } from "../stage/palette";
import { addReadings, button, element, facts, row } from "../ui/dom";
import { count } from "../ui/format";
import type { Viewer } from "../viewer";
import { aimInside } from "./aim";
import type { Overlays } from "./overlays";

function cubeOf({ origin, level }: OctreeNode): Box3 {
  const low = new Vector3(origin?.x, origin?.y, origin?.z);
  return new Box3(low, low.clone().addScalar(2 ** level));
}

function fillOf(node: OctreeNode): string {
  return OctreeNode_Fill[node.fill].toLowerCase();
}

/** Boxes for the solid voxels among a leaf's 64, shrunk a little so that each can be seen. */
function solidVoxelsOf(leaf: OctreeNode, bits: bigint): BoxList {
  const side = 2 ** leaf.level / 4;
  const list = new BoxList();
  for (let i = 0; i < 64; i++) {
    const low = new Vector3(i & 3, (i >> 2) & 3, i >> 4).multiplyScalar(side).add(cubeOf(leaf).min);
    const voxel = new Box3(low, low.clone().addScalar(side)).expandByScalar(-0.12 * side);
    if ((bits >> BigInt(i)) & 1n) list.add(voxel, PALETTE.blocked);
  }
  return list;
}

/** Shows one octree node, with its related nodes drawn around it. */
class NodeInspector {
  private chosen: { point: Vector3; level?: number } | undefined;
  private readonly loading = new Chore((isStale) => this.load(isStale), 500);
  private readonly body = element("div");
  private readonly panel = addReadings("Node", this.body);
  private readonly batches;
  private readonly explain;
  private described = "";

  constructor(private readonly viewer: Viewer) {
    const batch = (faces: number, edges: number): BoxBatch =>
      new BoxBatch(viewer.stage, { faces, edges, xray: true, uncut: true });
    this.batches = {
      neighbours: batch(0, 0.45),
      cells: batch(0.2, 0.5),
      kin: batch(0, 1),
      node: batch(0.1, 1),
    };
    this.explain = viewer.legend.place();
    viewer.settings.watch(["layer"], this.loading.restart);
    viewer.world.changed.listen(this.loading.repeat);
  }

  choose(chosen?: { point: Vector3; level?: number }): void {
    this.chosen = chosen;
    this.loading.restart();
  }

  private async load(isStale: () => boolean): Promise<void> {
    const { chosen } = this;
    const { layer } = this.viewer.settings.now;
    const family =
      chosen && (await inspect("family", { layer, point: plain(chosen.point), level: chosen.level }));
    if (isStale()) return;
    this.panel.hidden = !family;
    this.draw(family);
    if (family?.node) this.describe(family.node, family);
  }

  private draw(family?: NodeFamily_Answer): void {
    const cubes = (
      nodes: (OctreeNode | undefined)[] = [],
      colour = PALETTE.selected,
      list = new BoxList(),
    ): BoxList => {
      for (const node of nodes) if (node) list.add(cubeOf(node), colour);
      return list;
    };
    const cells = family?.leaf && solidVoxelsOf(family.leaf, family.leafCells);
    this.batches.node.show(cubes([family?.node]));
    this.batches.kin.show(cubes(family?.children, PALETTE.child, cubes([family?.parent], PALETTE.parent)));
    this.batches.neighbours.show(cubes(family?.neighbours, PALETTE.neighbour));
    this.batches.cells.show(cells);
    const list = [
      { colour: PALETTE.parent, label: "parent" },
      { colour: PALETTE.child, label: "children" },
      { colour: PALETTE.neighbour, label: "neighbours" },
      ...(cells ? [{ colour: PALETTE.blocked, label: "the leaf's solid voxels" }] : []),
    ];
    this.explain(family && { title: "Node", colour: PALETTE.selected, list });
  }

  private describe(
    node: OctreeNode,
    { parent, children, neighbours, leaf, leafCells }: NodeFamily_Answer,
  ): void {
    const { space } = this.viewer;
    const found = facts([
      ["Level", `${node.level}, ${fillOf(node)}`],
      ["Morton code", `0x${node.mortonCode.toString(16)}`],
      ["Low corner", spell(space.toWorld(cubeOf(node).min))],
      ["Side", String(space.toUnits(2 ** node.level))],
      ["Neighbours", count(neighbours.length)],
    ]);
    // Skip the redraw if nothing changed, or a live world would keep replacing the buttons under the pointer.
    const described = `${found.textContent ?? ""} ${children.map(fillOf).join()} ${leafCells}`;
    if (described === this.described) return;
    this.described = described;

    const goTo = (label: string, to: OctreeNode): HTMLElement => {
      const point = cubeOf(to).intersect(space.bounds).getCenter(new Vector3());
      return Object.assign(
        button(label, () => this.choose({ point, level: to.level })),
        { title: fillOf(to) },
      );
    };
    this.body.replaceChildren(
      found,
      leaf ? drawLeaf(leafCells) : "",
      row(
        parent ? goTo("Parent", parent) : "",
        button("Zoom to it", () => this.zoomTo(cubeOf(node))),
        button("Close", () => this.choose()),
      ),
      children.length > 0
        ? row(
            element("span", "help", "Child"),
            ...children.map((child) => goTo(String(child.mortonCode & 7n), child)),
          )
        : "",
    );
  }

  private zoomTo(cube: Box3): void {
    const { stage, space, settings } = this.viewer;
    const target = cube.getCenter(new Vector3());
    const eye = stage.camera
      .getWorldDirection(new Vector3())
      .multiplyScalar(-4 * cube.min.distanceTo(cube.max))
      .add(target);
    settings.set({ eye: space.toWorld(eye), target: space.toWorld(target) });
  }
}

/** Four sheets of 4 by 4 voxels, from low z to high, each with x to the right and y up. */
function drawLeaf(bits: bigint): HTMLElement {
  const sheets = [0, 1, 2, 3].map((z) => {
    const voxels = Array.from({ length: 16 }, (_, i) => {
      const isSolid = (bits >> BigInt((i & 3) + 4 * (3 - (i >> 2)) + 16 * z)) & 1n;
      return element("i", isSolid ? "solid" : "free");
    });
    return element("div", "", ...voxels, element("span", "help", `z + ${z}`));
  });
  return Object.assign(element("div", "leaf", ...sheets), { ariaLabel: "The leaf's 64 voxels" });
}

export function addNodeInspector(viewer: Viewer, overlays: Overlays): void {
  const inspector = new NodeInspector(viewer);
  viewer.pointer.addTool({
    name: "Inspect a node",
    clicksThrough: true,
    hint: "Click a node that is drawn, or a surface for the leaf there.",
    click: async (ray) => {
      const { point, normal } = await aimInside(viewer, ray);
      const isOnLevel = viewer.settings.now.level && normal.lengthSq() > 0;
      const drawn = overlays.pick(ray, isOnLevel ? ray.origin.distanceTo(point) + 0.5 : Infinity);
      const inner = viewer.space.bounds.clone().expandByScalar(-0.5);
      inspector.choose(drawn ?? { point: inner.clampPoint(point.addScaledVector(normal, 0.5), point) });
    },
  });
}
