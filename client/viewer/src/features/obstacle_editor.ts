import type { Ray } from "three";
import type { Things_Thing } from "../../generated/airlane/v1/inspection_pb";
import { update, type Update } from "../bridge";
import { Chore } from "../chore";
import type { Grip } from "../stage/pointer";
import { addControls, button, element, isTyping, row } from "../ui/dom";
import { input, labelled, menu } from "../ui/fields";
import { count, duration, messageOf } from "../ui/format";
import { showNotice } from "../ui/notice";
import type { Viewer } from "../viewer";
import { aimInside } from "./aim";
import type { Things } from "./things";

/** Adds, drags and removes obstacles. */
class ObstacleEditor {
  private readonly shape = menu([
    ["sphere", "Sphere"],
    ["box", "Box"],
  ]);
  private readonly size = input("number");
  private readonly remover = button("Remove", () => this.remove());
  private readonly selection = element("span", "help");
  private readonly outcome = element("p", "help");
  private selected: string | undefined;

  // A drag sends only the obstacle's latest position.
  private nextMove: Update | undefined;
  private readonly moving = new Chore(async () => {
    if (this.nextMove) await this.apply(this.nextMove);
  });

  constructor(
    private readonly viewer: Viewer,
    private readonly things: Things,
  ) {
    this.size.value = String(
      Number(viewer.space.toUnits(Math.max(4, viewer.space.diagonal / 20)).toPrecision(2)),
    );
    addControls(
      "Obstacles",
      true,
      labelled("Shape", this.shape),
      labelled("Width", this.size),
      row(this.remover, this.selection),
      this.outcome,
    );
    this.select(undefined);
    addEventListener("keydown", (event) => {
      if (["Delete", "Backspace"].includes(event.key) && !isTyping(event)) this.remove();
    });
  }

  async add(ray: Ray): Promise<void> {
    const { space } = this.viewer;
    const width = this.size.valueAsNumber;
    if (!(width > 0)) throw new Error("An obstacle's width must be a number above 0.");
    const { point, normal } = await aimInside(this.viewer, ray);
    const position = space.toWorld(point.addScaledVector(normal, space.toVoxels(width) / 2));
    // The name is random, so that it cannot replace an obstacle of a game or of another viewer.
    const name = `viewer-${Math.random().toString(36).slice(2, 8)}`;
    const kind =
      this.shape.value === "box"
        ? ({ case: "box", value: { size: { x: width, y: width, z: width } } } as const)
        : ({ case: "sphere", value: { radius: width / 2 } } as const);
    await this.apply({ kind: { case: "putObstacle", value: { name, shape: { kind }, pose: { position } } } });
    this.select(name);
  }

  grip({ name, pose }: Things_Thing): Grip {
    const { space } = this.viewer;
    return {
      position: space.toGrid(pose?.position),
      take: () => this.select(name),
      move: (to) => {
        this.nextMove = {
          kind: { case: "moveObstacle", value: { name, pose: { position: space.toWorld(to) } } },
        };
        this.moving.restart();
      },
    };
  }

  private remove(): void {
    if (this.selected === undefined) return;
    this.apply({ kind: { case: "removeObstacle", value: this.selected } }).then(
      () => this.select(undefined),
      (error: unknown) => showNotice(messageOf(error), true),
    );
  }

  private select(name: string | undefined): void {
    this.selected = name;
    this.remover.disabled = name === undefined;
    this.selection.textContent = name ?? "Click or drag one first.";
    this.things.highlight(name);
  }

  private async apply(edit: Update): Promise<void> {
    const { rebuild } = await update(edit);
    this.outcome.textContent = `Rebuilt ${count(Number(rebuild?.chunks ?? 0))} chunks of all layers in ${duration(rebuild?.time)}.`;
    this.viewer.world.refresh();
  }
}

export function addObstacleEditor(viewer: Viewer, things: Things): void {
  const editor = new ObstacleEditor(viewer, things);
  viewer.pointer.addTool({
    name: "Add an obstacle",
    hint: "Click to add one. Drag moves it, Shift-drag lifts it, Delete removes it.",
    click: (ray) => editor.add(ray),
  });
  viewer.pointer.addGrips((caster) => {
    const obstacle = things.obstacleUnder(caster);
    return obstacle && editor.grip(obstacle);
  });
}
