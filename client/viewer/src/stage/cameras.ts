import { MathUtils, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Settings } from "../settings";
import { Signal } from "../signal";
import type { Space } from "../space";
import { prefersStillness } from "../ui/dom";
import { HeldKeys } from "./held_keys";
import type { Stage } from "./stage";

const RADIANS_A_PIXEL = 0.004;
/** A glide covers all but a third of what is left this many times a second. */
const GLIDE_RATE = 5;

/**
 * Orbits the stage's camera around its target, or flies it through the level. Its position is kept in the
 * settings.
 */
export class Cameras {
  /** The user wants the whole map again, so nothing should be followed. */
  readonly released = new Signal();
  private readonly orbit: OrbitControls;
  private isRecording = false;
  private focus = new Vector3();
  private distance: number | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly space: Space,
    private readonly settings: Settings,
  ) {
    this.orbit = new OrbitControls(stage.camera, stage.canvas);
    this.orbit.target = stage.target;
    this.orbit.zoomToCursor = true;
    this.orbit.minDistance = 0.5;
    this.orbit.maxDistance = 20 * space.diagonal;
    settings.watch(["camera"], (now) => (this.orbit.enabled = now.camera === "orbit"));
    settings.watch(["eye", "target"], ({ eye, target }) => {
      if (this.isRecording) return;
      if (eye && target) this.place(space.toGrid(eye), space.toGrid(target));
      else this.frameMap();
    });
    this.orbit.addEventListener("change", () => this.record());
    this.listenForFlight();
  }

  showAll(): void {
    this.released.emit();
    this.settings.set({ eye: undefined, target: undefined });
    this.frameMap();
  }

  /** Glides until it looks at a point, and from that distance if one is given. Call it as the point moves. */
  follow(point: Vector3, distance?: number): void {
    this.focus = point;
    this.distance = distance ?? this.distance;
    this.stage.animate(this.glide);
  }

  private readonly glide = (seconds: number): boolean => {
    const { camera, target } = this.stage;
    const share = prefersStillness() ? 1 : 1 - Math.exp(-GLIDE_RATE * seconds);
    const now = camera.position.distanceTo(target);
    const wanted = this.distance ?? now;
    camera.position.lerp(target, share * (1 - wanted / now));
    if (Math.abs(wanted - now) < now / 50) this.distance = undefined;
    const offset = this.focus.clone().sub(target);
    this.shift(offset.clone().multiplyScalar(share));
    return this.distance !== undefined || offset.length() > this.stage.pixelAt(target);
  };

  /** Moves the eye and its target together. */
  private shift(by: Vector3): void {
    this.stage.camera.position.add(by);
    this.stage.target.add(by);
    this.record();
  }

  private place(eye: Vector3, target: Vector3): void {
    this.stage.camera.position.copy(eye);
    this.stage.target.copy(target);
    this.focus = target;
    this.distance = undefined;
    this.stage.camera.lookAt(target);
    this.stage.redraw();
  }

  /** Views a box from above and to one side, from the nearest place that shows all eight corners. */
  frameMap(): void {
    const { up } = this.space;
    const bounds = this.stage.occupied;
    const { fov, aspect } = this.stage.camera;
    const centre = bounds.getCenter(new Vector3());
    const back = (up.y === 1 ? new Vector3(0.7, 0.85, 1) : new Vector3(0.7, -1, 0.85)).normalize();
    const right = up.clone().cross(back).normalize();
    const above = back.clone().cross(right);
    const slope = Math.tan(MathUtils.degToRad(fov / 2));
    let distance = 0;
    for (let i = 0; i < 8; i++) {
      const side = (bit: number): number => (i & bit ? 1 : -1);
      const corner = bounds.max
        .clone()
        .sub(centre)
        .multiply(new Vector3(side(1), side(2), side(4)));
      const across = Math.max(Math.abs(corner.dot(right)) / aspect, Math.abs(corner.dot(above)));
      distance = Math.max(distance, corner.dot(back) + across / slope);
    }
    this.place(centre.clone().addScaledVector(back, distance), centre);
  }

  private record(): void {
    const { camera, target } = this.stage;
    this.isRecording = true;
    this.settings.set({ eye: this.space.toWorld(camera.position), target: this.space.toWorld(target) });
    this.isRecording = false;
    this.stage.redraw();
  }

  private listenForFlight(): void {
    const { stage, space } = this;
    const isFlying = (): boolean => this.settings.now.camera === "fly";
    const step = (seconds: number): boolean => {
      const direction = keys.direction(stage.camera, !isFlying());
      if (direction.lengthSq() === 0) return false;
      const speed = isFlying() ? space.diagonal / 8 : stage.camera.position.distanceTo(stage.target) / 2;
      this.shift(direction.multiplyScalar(speed * seconds));
      return true;
    };
    const keys = new HeldKeys(
      { ahead: ["KeyW", "KeyS"], right: ["KeyD", "KeyA"], up: ["KeyE", "KeyQ"] },
      () => stage.animate(step),
    );
    stage.canvas.addEventListener("pointermove", (event) => {
      if (isFlying() && event.buttons !== 0) this.turn(event.movementX, event.movementY);
    });
    stage.canvas.addEventListener(
      "wheel",
      (event) => {
        if (!isFlying()) return;
        const ahead = stage.camera.getWorldDirection(new Vector3());
        this.shift(ahead.multiplyScalar((-event.deltaY * space.diagonal) / 8000));
      },
      { passive: true },
    );
  }

  private turn(rightward: number, downward: number): void {
    const { camera, target } = this.stage;
    const gaze = target.clone().sub(camera.position);
    const fromUp = gaze.angleTo(camera.up);
    const tilt = MathUtils.clamp(fromUp + downward * RADIANS_A_PIXEL, 0.02, Math.PI - 0.02) - fromUp;
    gaze.applyAxisAngle(camera.up.clone().cross(gaze).normalize(), tilt);
    gaze.applyAxisAngle(camera.up, -rightward * RADIANS_A_PIXEL);
    this.place(camera.position, gaze.add(camera.position));
    this.record();
  }
}
