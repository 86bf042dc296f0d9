import { ConeGeometry, Mesh, type Vector3 } from "three";
import { PALETTE } from "../stage/palette";
import type { Stage } from "../stage/stage";

const PIXELS = 26;
// The craft flies a curve at the curve's own speed, but faster if that would take longer than this.
const MOST_SECONDS = 8;
const VOXELS_A_SECOND = 20;

/** A dart that flies along a path once. */
export class Craft {
  private readonly mesh: Mesh;
  private points: Vector3[] = [];
  private times: number[] = [];
  /** The fraction of the flight that is done. */
  private flown = 1;

  constructor(private readonly stage: Stage) {
    const dart = new ConeGeometry(0.4, 1, 4).rotateX(Math.PI / 2).scale(1, 0.45, 1);
    this.mesh = new Mesh(dart, stage.lighting.material({ colour: PALETTE.craft, uncut: true }));
    Object.assign(this.mesh.material, { transparent: true, depthTest: false });
    Object.assign(this.mesh, { visible: false, renderOrder: 9 }).up.copy(stage.camera.up);
    stage.add(this.mesh);
  }

  /**
   * Without `times`, the craft flies at a steady speed. If it is in flight, it continues along the new path.
   */
  follow(points: Vector3[], times?: number[]): void {
    let along = 0;
    this.points = points;
    this.times =
      times ??
      points.map((point, i) => (along += point.distanceTo(points[i - 1] ?? point)) / VOXELS_A_SECOND);
    this.stage.animate(this.step);
  }

  launch(): void {
    this.flown = 0;
    this.stage.animate(this.step);
  }

  private readonly step = (seconds: number): boolean => {
    const total = this.times.at(-1) ?? 0;
    if (total > 0) this.flown += seconds / Math.min(total, MOST_SECONDS);
    const time = this.flown * total;
    const next = this.times.findIndex((each) => each > time);
    const [from, to] = [this.points[next - 1], this.points[next]];
    this.mesh.visible = from !== undefined && to !== undefined;
    if (!from || !to) return false;
    const [left = 0, due = 0] = this.times.slice(next - 1, next + 1);
    const { position } = this.mesh;
    position.lerpVectors(from, to, (time - left) / (due - left));
    this.mesh.lookAt(to.clone().sub(from).add(position));
    this.mesh.scale.setScalar(PIXELS * this.stage.pixelAt(position));
    return true;
  };
}
