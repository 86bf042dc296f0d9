import { Box3, Matrix4, Quaternion, Vector3, type Vector3Like } from "three";
import type { Pose } from "../generated/airlane/v1/geometry_pb";
import type { Outline_Answer } from "../generated/airlane/v1/inspection_pb";
import { UpAxis } from "../generated/airlane/v1/maps_pb";

/**
 * A point in world units. A Vector3 is always in voxels instead, so that floats stay precise far from the
 * origin.
 */
export interface WorldPoint {
  x: number;
  y: number;
  z: number;
}

const ZERO = { x: 0, y: 0, z: 0 };

export class Space {
  readonly up: Vector3;
  readonly bounds: Box3;
  readonly diagonal: number;
  private readonly origin: Vector3Like;
  private readonly decimals: number;

  constructor(readonly outline: Outline_Answer) {
    this.origin = outline.origin ?? ZERO;
    this.up = outline.up === UpAxis.Z ? new Vector3(0, 0, 1) : new Vector3(0, 1, 0);
    this.bounds = this.boxToGrid(outline.bounds);
    this.diagonal = this.bounds.getSize(new Vector3()).length();
    this.decimals = Math.max(0, Math.ceil(2 - Math.log10(outline.voxelSize)));
  }

  toVoxels(length: number): number {
    return length / this.outline.voxelSize;
  }

  /** Rounded to a hundredth of a voxel or finer, so that links and commands are short and yet exact. */
  toUnits(voxels: number): number {
    return this.round(voxels * this.outline.voxelSize);
  }

  toGrid(point: WorldPoint = ZERO): Vector3 {
    return new Vector3(point.x, point.y, point.z).sub(this.origin).divideScalar(this.outline.voxelSize);
  }

  boxToGrid(box?: { low?: WorldPoint; high?: WorldPoint }): Box3 {
    return new Box3(this.toGrid(box?.low), this.toGrid(box?.high));
  }

  /** From a pose's own frame to the grid, both in voxels. */
  frameOf(pose?: Pose): Matrix4 {
    const { x = 0, y = 0, z = 0, w = 1 } = pose?.rotation ?? {};
    return new Matrix4()
      .makeRotationFromQuaternion(new Quaternion(x, y, z, w).normalize())
      .setPosition(this.toGrid(pose?.position));
  }

  toWorld(point: Vector3): WorldPoint {
    const { x, y, z } = point.clone().multiplyScalar(this.outline.voxelSize).add(this.origin);
    return { x: this.round(x), y: this.round(y), z: this.round(z) };
  }

  /** The smallest layer that covers a radius, or -1. */
  layerFor(radius: number): number {
    return this.outline.radii.findIndex((each) => each >= radius);
  }

  private round(value: number): number {
    return Number(value.toFixed(this.decimals));
  }
}

/** Reads a list that has three numbers for each point. */
export function pointsOf(numbers: number[]): Vector3[] {
  return Array.from({ length: numbers.length / 3 }, (_, i) => new Vector3().fromArray(numbers, 3 * i));
}

export function plain({ x, y, z }: Vector3Like): WorldPoint {
  return { x, y, z };
}

/** Formats a point as the command line takes it. */
export function spell({ x, y, z }: WorldPoint): string {
  return [x, y, z].join(",");
}
