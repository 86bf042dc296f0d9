import {
  BoxGeometry,
  CylinderGeometry,
  InstancedMesh,
  Matrix4,
  Quaternion,
  SphereGeometry,
  Vector3,
  type BufferGeometry,
  type Color,
  type Material,
  type Raycaster,
} from "three";
import type { Finish } from "./lighting";
import type { Stage } from "./stage";

export const UNIT_BOX = new BoxGeometry();
const BALL = new SphereGeometry(1, 20, 14);
const ROD = new CylinderGeometry(1, 1, 1, 20, 1, true);
const Y = new Vector3(0, 1, 0);

interface Instance<Owner> {
  matrix: Matrix4;
  colour: Color;
  owner: Owner | undefined;
}

/** Placed shapes, as instances: one draw call for each geometry. Add them all, and then show them. */
export class ShapeBatch<Owner = never> {
  private readonly material: Material;
  private readonly meshes = new Map<BufferGeometry, InstancedMesh>();
  private added = new Map<BufferGeometry, Instance<Owner>[]>();
  private shown = new Map<BufferGeometry, Instance<Owner>[]>();

  constructor(
    private readonly stage: Stage,
    finish: Finish,
  ) {
    this.material = stage.lighting.material(finish);
  }

  add(geometry: BufferGeometry, matrix: Matrix4, colour: Color, owner?: Owner): void {
    const instances = this.added.get(geometry) ?? [];
    instances.push({ matrix, colour, owner });
    this.added.set(geometry, instances);
  }

  /** Adds a capsule, or a sphere if its two ends coincide. */
  addRound(from: Vector3, to: Vector3, radius: number, colour: Color, owner?: Owner): void {
    const ball = (centre: Vector3): Matrix4 =>
      new Matrix4().makeScale(radius, radius, radius).setPosition(centre);
    this.add(BALL, ball(from), colour, owner);
    if (from.equals(to)) return;
    this.add(BALL, ball(to), colour, owner);
    const turn = new Quaternion().setFromUnitVectors(Y, to.clone().sub(from).normalize());
    const size = new Vector3(radius, from.distanceTo(to), radius);
    this.add(ROD, new Matrix4().compose(from.clone().lerp(to, 0.5), turn, size), colour, owner);
  }

  /** Replaces what is shown with the shapes added since the last call. */
  show(): void {
    this.shown = this.added;
    this.added = new Map();
    for (const [geometry, mesh] of this.meshes) {
      const needed = this.shown.get(geometry)?.length ?? 0;
      if (needed > 0 && needed <= mesh.instanceMatrix.count) continue;
      mesh.removeFromParent().dispose();
      this.meshes.delete(geometry);
    }
    for (const [geometry, instances] of this.shown) {
      const mesh = this.meshes.get(geometry) ?? this.makeMesh(geometry, 2 * instances.length);
      instances.forEach(({ matrix, colour }, i) => {
        mesh.setMatrixAt(i, matrix);
        mesh.setColorAt(i, colour);
      });
      mesh.count = instances.length;
      mesh.boundingSphere = null;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
    this.stage.redraw();
  }

  /** The owner of the nearest shape on the ray, unless that shape is cut away by the section or is hidden. */
  pick(caster: Raycaster): Owner | undefined {
    const meshes = [...this.meshes.values()];
    const hit = caster
      .intersectObjects<InstancedMesh>(meshes)
      .find(({ point }) => this.stage.lighting.kept.containsPoint(point));
    if (!hit || !this.stage.shows(meshes, hit.point)) return undefined;
    return this.shown.get(hit.object.geometry)?.[hit.instanceId ?? 0]?.owner;
  }

  private makeMesh(geometry: BufferGeometry, capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(geometry, this.material, capacity);
    mesh.frustumCulled = false;
    this.meshes.set(geometry, mesh);
    this.stage.add(mesh);
    return mesh;
  }
}
