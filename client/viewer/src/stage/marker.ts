import { CanvasTexture, Sprite, SpriteMaterial, type Color, type Ray, type Vector3 } from "three";
import { PALETTE } from "./palette";
import type { Stage } from "./stage";

const PIXELS = 24;

function paintBadge(letter: string, colour: Color): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
  const pen = canvas.getContext("2d");
  if (pen) {
    const dark = `#${PALETTE.sky.getHexString()}`;
    pen.arc(32, 32, 28, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: `#${colour.getHexString()}`, strokeStyle: dark, lineWidth: 5 });
    pen.fill();
    pen.stroke();
    Object.assign(pen, {
      fillStyle: dark,
      font: "bold 36px sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    pen.fillText(letter, 32, 35);
  }
  return new CanvasTexture(canvas);
}

/** A lettered badge that keeps its size, and shows through walls. A raised one stands just above its place, and one of higher rank is drawn on top. */
export class Marker {
  private readonly sprite: Sprite;

  constructor(
    private readonly stage: Stage,
    letter: string,
    colour: Color,
    { raised = false, rank = 0 } = {},
  ) {
    const sprite = new Sprite(new SpriteMaterial({ map: paintBadge(letter, colour), depthTest: false }));
    this.sprite = Object.assign(sprite, { visible: false, renderOrder: 10 + rank });
    if (raised) sprite.center.y = -0.5;
    stage.beforeDrawing.listen(() => sprite.scale.setScalar(PIXELS * stage.pixelAt(sprite.position)));
    stage.add(sprite);
  }

  /** With no position, it hides. */
  place(position?: Vector3): void {
    this.sprite.visible = position !== undefined;
    if (position) this.sprite.position.copy(position);
    this.stage.redraw();
  }

  isUnder(ray: Ray): boolean {
    const { visible, position } = this.sprite;
    return visible && ray.distanceToPoint(position) < (PIXELS / 2) * this.stage.pixelAt(position);
  }
}
