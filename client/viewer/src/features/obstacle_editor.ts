import type { Ray } from "three";
import type { Things_Thing } from "../../generated/airlane/v1/inspection_pb";
import { during } from "../activity";
import { listObstacles, type Update } from "../bridge";
import { Chore } from "../chore";
import type { WorldPoint } from "../space";
import type { Grip } from "../stage/pointer";
import { addControls, button, element, isTyping, row } from "../ui/dom";
import { input, labelled, menu } from "../ui/fields";
import { reportFailure, showNotice } from "../ui/notice";
import type { Viewer } from "../viewer";
import { aimInside } from "./aim";
import { newName, removal, whileLinked, type Edits } from "./edits";
import { addition } from "./linked_obstacles";
import type { Things } from "./things";

/** Adds, drags and removes obstacles, blows holes, and takes those edits back. */
class ObstacleEditor {
  private readonly shape = menu([
    ["sphere", "Sphere"],
    ["box", "Box"],
  ]);
  private readonly size = input("number");
  private readonly remover = button("Remove", () => this.remove());
  private readonly undoer = Object.assign(
    button("Undo", () => this.undo()),
    { disabled: true },
  );
  private readonly selection = element("span", "help");
  private readonly outcome = element("p", "help");
  private selected: string | undefined;

  // A drag sends only the obstacle's latest position.
  private nextMove: (() => Promise<void>) | undefined;
  private readonly moving = new Chore(async () => {
    if (this.nextMove) await whileLinked(this.nextMove);
  });

  constructor(
    private readonly viewer: Viewer,
    private readonly things: Things,
    private readonly edits: Edits,
  ) {
    this.size.value = String(
      Number(viewer.space.toUnits(Math.max(4, viewer.space.diagonal / 20)).toPrecision(2)),
    );
    addControls(
      "Obstacles",
      true,
      labelled("Shape", this.shape),
      labelled("Width", this.size),
      row(this.undoer, this.remover, this.selection),
      this.outcome,
    );
    this.select(undefined);
    addEventListener("keydown", (event) => {
      if (["Delete", "Backspace"].includes(event.key) && !isTyping(event)) this.remove();
      const isInField = event.target instanceof HTMLInputElement && event.target.type === "number";
      if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || isInField) return;
      // The browser would also undo the last typing, in whichever field that was.
      event.preventDefault();
      this.undo();
    });
    edits.applied.listen((cost) => {
      this.outcome.textContent = cost;
      showNotice("");
      this.undoer.disabled = !edits.canUndo;
    });
  }

  async add(ray: Ray): Promise<void> {
    const { space } = this.viewer;
    const width = this.width();
    const { point, normal } = await aimInside(this.viewer, ray);
    const { x, y, z } = space.toWorld(point.addScaledVector(normal, space.toVoxels(width) / 2));
    const name = newName();
    const size = this.shape.value === "box" ? [width, width, width] : [width / 2];
    await this.edits.apply([addition(name, [x, y, z, ...size])], [removal(name)]);
    this.select(name);
  }

  async blowHole(ray: Ray): Promise<void> {
    const width = this.width();
    const { point, normal } = await aimInside(this.viewer, ray);
    if (normal.lengthSq() === 0) throw new Error("There is no wall there.");
    const name = newName();
    const kind =
      this.shape.value === "box"
        ? ({ case: "box", value: { size: { x: width, y: width, z: width } } } as const)
        : ({ case: "sphere", value: { radius: width / 2 } } as const);
    const value = { name, shape: { kind }, pose: { position: this.viewer.space.toWorld(point) } };
    await this.edits.apply(
      [{ kind: { case: "putHole", value } }],
      [{ kind: { case: "removeHole", value: name } }],
    );
  }

  grip({ name, pose }: Things_Thing): Grip {
    const { space } = this.viewer;
    const moveTo = (position?: WorldPoint): Update[] => [
      { kind: { case: "moveObstacle", value: { name, pose: { position } } } },
    ];
    let undoing: Update[] | undefined = moveTo(pose?.position);
    return {
      position: space.toGrid(pose?.position),
      take: () => this.select(name),
      move: (to) => {
        this.nextMove = async () => {
          await this.edits.apply(moveTo(space.toWorld(to)), undoing);
          undoing = undefined;
        };
        this.moving.restart();
      },
    };
  }

  private width(): number {
    const width = this.size.valueAsNumber;
    if (!(width > 0)) throw new Error("The width must be a number above 0.");
    return width;
  }

  private remove(): void {
    const name = this.selected;
    if (name === undefined) return;
    this.attempt(async () => {
      // Only the full listing has all that it takes to put the obstacle back.
      const value = (await listObstacles()).find((each) => each.name === name);
      if (value) await this.edits.apply([removal(name)], [{ kind: { case: "putObstacle", value } }]);
    });
  }

  private undo(): void {
    this.attempt(() => this.edits.undo());
  }

  private attempt(edit: () => Promise<void>): void {
    during(whileLinked(edit))
      .then(() => this.select(undefined), reportFailure)
      .finally(() => (this.undoer.disabled = !this.edits.canUndo));
  }

  private select(name: string | undefined): void {
    this.selected = name;
    this.remover.disabled = name === undefined;
    this.selection.textContent = name ?? "Click or drag one first.";
    this.things.highlight(name);
  }
}

export function addObstacleEditor(viewer: Viewer, things: Things, edits: Edits): void {
  const editor = new ObstacleEditor(viewer, things, edits);
  viewer.pointer.addTool({
    name: "Add an obstacle",
    hint: "Click to add one. Drag moves it, Shift-drag lifts it, Delete removes it.",
    click: (ray) => whileLinked(() => editor.add(ray)),
  });
  // A link to a map's file could not carry its holes.
  if (viewer.setup.live) {
    viewer.pointer.addTool({
      name: "Blow a hole",
      hint: "Click a wall. The hole gets the shape and the width that are set for obstacles.",
      click: (ray) => whileLinked(() => editor.blowHole(ray)),
    });
  }
  viewer.pointer.addGrips((caster) => {
    const obstacle = things.obstacleUnder(caster);
    return obstacle && editor.grip(obstacle);
  });
}
