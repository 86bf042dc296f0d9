import {
  LinearSRGBColorSpace,
  PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
  WebGLRenderTarget,
  type Box3,
  type Object3D,
} from "three";
import { beginWork } from "../activity";
import type { Settings, Values } from "../settings";
import { Signal } from "../signal";
import type { Space } from "../space";
import { byId } from "../ui/dom";
import { EVERYWHERE, Lighting } from "./lighting";
import { PALETTE } from "./palette";

export interface Section {
  axis: "x" | "y" | "z";
  /** The plane's position: the middle of a voxel, so that it cuts exactly one sheet of voxels. */
  at: number;
}

export const SECTION_SETTINGS = ["section", "cut", "flip"] as const;

/** The 3D view. It is redrawn only when something has changed. All its coordinates are in voxels. */
export class Stage {
  readonly canvas = byId("stage").firstElementChild as HTMLCanvasElement;
  readonly camera = new PerspectiveCamera(45);
  /** What the camera looks at, and orbits. */
  readonly target = new Vector3();
  /** The part of the map that has something in it, once the level has loaded. */
  readonly occupied: Box3;
  readonly lighting: Lighting;
  readonly beforeDrawing = new Signal();
  section: Section | undefined;

  private readonly scene = new Scene();
  private readonly renderer = new WebGLRenderer({ canvas: this.canvas, antialias: true });
  private readonly onePixel = new WebGLRenderTarget(1, 1);
  private readonly animations = new Set<(seconds: number) => boolean>();
  private isDue = false;
  private lastDrawn = 0;

  constructor(
    private readonly space: Space,
    settings: Settings,
  ) {
    this.occupied = space.bounds.clone();
    this.lighting = new Lighting(space);
    this.camera.up.copy(space.up);
    this.renderer.outputColorSpace = LinearSRGBColorSpace;
    this.renderer.setClearColor(PALETTE.sky);
    this.canvas.tabIndex = 0;
    this.canvas.addEventListener("webglcontextrestored", () => this.redraw());
    this.resize();
    new ResizeObserver(() => this.resize()).observe(byId("stage"));
    settings.watch(SECTION_SETTINGS, (now) => this.cut(now));
  }

  add(...objects: Object3D[]): void {
    this.scene.add(...objects);
    this.redraw();
  }

  redraw(): void {
    if (this.isDue) return;
    this.isDue = true;
    const endWork = beginWork();
    requestAnimationFrame(() => {
      endWork();
      this.draw();
    });
  }

  /** Calls `step` before each frame, for as long as it returns true. */
  animate(step: (seconds: number) => boolean): void {
    if (this.animations.size === 0) this.lastDrawn = performance.now();
    this.animations.add(step);
    this.redraw();
  }

  /** The size of one pixel at that point, in voxels. */
  pixelAt(point: Vector3): number {
    const height = 2 * Math.tan((this.camera.fov * Math.PI) / 360) * point.distanceTo(this.camera.position);
    return height / this.canvas.clientHeight;
  }

  /** Whether `objects` can be seen at that point: whether its pixel would change without them. */
  shows(objects: Object3D[], point: Vector3): boolean {
    const seen = this.colourAt(point);
    for (const object of objects) object.visible = false;
    const without = this.colourAt(point);
    for (const object of objects) object.visible = true;
    return seen !== without;
  }

  private colourAt(point: Vector3): string {
    const { camera, canvas, renderer, onePixel } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    const { x, y } = point.clone().project(camera);
    camera.setViewOffset(width, height, ((1 + x) * width - 1) / 2, ((1 - y) * height - 1) / 2, 1, 1);
    renderer.setRenderTarget(onePixel);
    renderer.render(this.scene, camera);
    const colour = new Uint8Array(4);
    renderer.readRenderTargetPixels(onePixel, 0, 0, 1, 1, colour);
    renderer.setRenderTarget(null);
    camera.clearViewOffset();
    return colour.join();
  }

  private cut({ section: axis, cut, flip }: Values): void {
    const { min, max } = this.space.bounds;
    const kept = this.lighting.kept.copy(EVERYWHERE);
    this.section = undefined;
    if (axis !== "off") {
      const at = Math.floor(min[axis] + ((max[axis] - min[axis] - 0.5) * cut) / 100) + 0.5;
      (flip ? kept.min : kept.max)[axis] = at;
      this.section = { axis, at };
    }
    this.redraw();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = byId("stage");
    this.renderer.setPixelRatio(Math.min(2, devicePixelRatio));
    this.renderer.setSize(clientWidth, clientHeight, false);
    this.camera.aspect = Math.max(1, clientWidth) / Math.max(1, clientHeight);
    this.redraw();
  }

  private draw(): void {
    const now = performance.now();
    const seconds = Math.min(0.25, (now - this.lastDrawn) / 1000);
    this.lastDrawn = now;
    for (const step of this.animations) {
      if (!step(seconds)) this.animations.delete(step);
    }
    const { camera, space } = this;
    const toMap = space.bounds.distanceToPoint(camera.position);
    camera.near = Math.max(0.02, toMap / 50, camera.position.distanceTo(this.target) / 1000);
    camera.far = 2 * (toMap + space.diagonal);
    camera.updateProjectionMatrix();
    this.lighting.haze.set(toMap, toMap + 1.2 * space.diagonal);
    this.lighting.heights.set(this.occupied.min.dot(space.up), this.occupied.max.dot(space.up));
    this.beforeDrawing.emit();
    this.renderer.render(this.scene, camera);
    byId("draws").textContent = `${this.renderer.info.render.calls} draw calls`;
    this.isDue = false;
    if (this.animations.size > 0) this.redraw();
  }
}
