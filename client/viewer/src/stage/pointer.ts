import { Plane, Raycaster, Vector2, Vector3, type Ray } from "three";
import { reportFailure, showNotice } from "../ui/notice";
import type { Space } from "../space";
import { button, byId } from "../ui/dom";
import type { Stage } from "./stage";

export interface Tool {
  name: string;
  hint: string;
  click: (ray: Ray) => Promise<void>;
  /** Whether this tool also gets the clicks that select something, such as an obstacle. */
  clicksThrough?: boolean;
  /** Whether a click on an agent goes to that agent instead. */
  givesWay?: boolean;
}

/** An object that the pointer is dragging. */
export interface Grip {
  position: Vector3;
  /** `ray` is the pointer's ray. It is absent when the move is straight up or down. */
  move: (position: Vector3, ray?: Ray) => void;
  take?: () => void;
}

// A press that moves less than this is a click, not a drag.
const SLOP_PIXELS = 4;

/** Gives clicks to the chosen tool, and drags to what is under them. The cameras get the other drags. */
export class Pointer {
  private readonly buttons = new Map<Tool, HTMLElement>();
  private readonly finders: ((caster: Raycaster) => Grip | undefined)[] = [];
  private tool: Tool | undefined;
  private usual: Tool | undefined;
  private findTarget: (ray: Ray) => (() => void) | undefined = () => undefined;

  constructor(
    private readonly stage: Stage,
    private readonly space: Space,
  ) {
    byId("stage").addEventListener("pointerdown", (event) => this.press(event), { capture: true });
    addEventListener("keydown", ({ key }) => key === "Escape" && this.giveBack());
    stage.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 0)
        stage.canvas.style.cursor = this.gripAt(event)
          ? "grab"
          : this.targetAt(event)
            ? "pointer"
            : "crosshair";
    });
  }

  addTool(tool: Tool): void {
    this.buttons.set(tool, byId("tools").appendChild(button(tool.name, () => this.choose(tool))));
    this.choose(this.tool ?? tool);
  }

  choose(chosen: Tool): void {
    this.tool = chosen;
    if (this.buttons.has(chosen)) this.usual = chosen;
    showNotice("");
    byId("hint").textContent = chosen.hint;
    for (const [tool, element] of this.buttons) element.ariaPressed = String(tool === chosen);
  }

  /** Gives the next click to a tool that has no button, unless the user presses Escape first. */
  borrow(hint: string, click: Tool["click"]): void {
    this.choose({
      name: "",
      hint: `${hint} Escape cancels.`,
      clicksThrough: true,
      click: (ray) => {
        this.giveBack();
        return click(ray);
      },
    });
  }

  /** Goes back to the last tool that has a button. */
  giveBack(): void {
    if (this.usual && this.usual !== this.tool) this.choose(this.usual);
  }

  /** `find` returns what a click along the ray should do, if it is on an agent. */
  offerTargets(find: (ray: Ray) => (() => void) | undefined): void {
    this.findTarget = find;
  }

  /** Handlers are tried in the order in which they were added. */
  addGrips(find: (caster: Raycaster) => Grip | undefined): void {
    this.finders.push(find);
  }

  private casterAt(event: PointerEvent): Raycaster {
    const { left, top, width, height } = this.stage.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    this.stage.camera.updateMatrixWorld();
    caster.setFromCamera(
      new Vector2(((event.clientX - left) / width) * 2 - 1, 1 - ((event.clientY - top) / height) * 2),
      this.stage.camera,
    );
    return caster;
  }

  private gripAt(event: PointerEvent): Grip | undefined {
    const caster = this.casterAt(event);
    return this.finders.reduce<Grip | undefined>((grip, find) => grip ?? find(caster), undefined);
  }

  private targetAt(event: PointerEvent): (() => void) | undefined {
    return this.tool?.givesWay ? this.findTarget(this.casterAt(event).ray) : undefined;
  }

  private press(press: PointerEvent): void {
    if (press.button !== 0) return;
    const grip = this.gripAt(press);
    // An agent may have flown on by the time that the button is released.
    const target = grip ? undefined : this.targetAt(press);
    if (grip) {
      press.stopPropagation();
      this.stage.canvas.setPointerCapture(press.pointerId);
      grip.take?.();
    }
    const pressed = new AbortController();
    const during = { signal: pressed.signal };
    const position = grip?.position.clone();
    let last = press;
    addEventListener(
      "pointermove",
      (event) => {
        if (
          last === press &&
          Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLOP_PIXELS
        )
          return;
        if (grip && position) this.drag(grip, position, last, event);
        last = event;
      },
      during,
    );
    addEventListener("pointercancel", () => pressed.abort(), during);
    addEventListener(
      "pointerup",
      () => {
        pressed.abort();
        if (last !== press) return;
        if (target) target();
        else if (!grip || (grip.take && this.tool?.clicksThrough))
          this.tool?.click(this.casterAt(press).ray).catch(reportFailure);
      },
      during,
    );
  }

  /** Drags along the ground or, with Shift, up and down. In a side view, it drags parallel to the screen. */
  private drag(grip: Grip, position: Vector3, from: PointerEvent, to: PointerEvent): void {
    const { up, bounds } = this.space;
    const { ray } = this.casterAt(to);
    if (to.shiftKey) {
      position.addScaledVector(up, (from.clientY - to.clientY) * this.stage.pixelAt(position));
    } else {
      const gaze = this.stage.camera.getWorldDirection(new Vector3());
      const plane = new Plane().setFromNormalAndCoplanarPoint(
        Math.abs(gaze.dot(up)) > 0.2 ? up : gaze,
        position,
      );
      const before = this.casterAt(from).ray.intersectPlane(plane, new Vector3());
      const after = ray.intersectPlane(plane, new Vector3());
      if (before && after) position.add(after).sub(before);
    }
    grip.move(bounds.clampPoint(position, new Vector3()), to.shiftKey ? undefined : ray);
  }
}
