import {
  Box3,
  BufferGeometry,
  Float32BufferAttribute,
  Group,
  Mesh,
  Vector3,
  type Color,
  type Material,
} from "three";
import type { Scenery_Answer } from "../../generated/airlane/v1/inspection_pb";
import { BoxList } from "./box_batch";
import type { ShapeBatch } from "./shape_batch";

/** The geometry of the level or of one part, collected from its pages. */
export class Model {
  /** The triangles. Its matrix places the whole model. */
  readonly group = Object.assign(new Group(), { matrixAutoUpdate: false });
  readonly blocks = new BoxList();
  readonly extent = new Box3();
  pieces = 0;
  private readonly geometries: BufferGeometry[] = [];
  private readonly rounds: number[][] = [];

  constructor(
    private readonly material: Material,
    private readonly colour: Color,
  ) {}

  take({ triangles, rounds, blocks }: Scenery_Answer): void {
    if (triangles.length > 0) {
      const geometry = new BufferGeometry().setAttribute(
        "position",
        new Float32BufferAttribute(triangles, 3),
      );
      this.geometries.push(geometry);
      this.group.add(new Mesh(geometry, this.material));
    }
    for (const points of [triangles, blocks]) this.extent.union(new Box3().setFromArray(points));
    for (let at = 0; at < rounds.length; at += 7) {
      this.rounds.push(rounds.slice(at, at + 7));
      this.extent.union(
        new Box3().setFromArray(rounds.slice(at, at + 6)).expandByScalar(rounds[at + 6] ?? 0),
      );
    }
    for (let i = 0; i < blocks.length / 6; i++) this.blocks.addCorners(blocks, i, this.colour);
    this.pieces += triangles.length / 9 + rounds.length / 7 + blocks.length / 6;
  }

  addRoundsTo(batch: ShapeBatch): void {
    for (const round of this.rounds) {
      const end = (at: number): Vector3 => new Vector3().fromArray(round, at).applyMatrix4(this.group.matrix);
      batch.addRound(end(0), end(3), round[6] ?? 0, this.colour);
    }
  }

  dispose(): void {
    this.group.removeFromParent();
    for (const geometry of this.geometries) geometry.dispose();
  }
}
