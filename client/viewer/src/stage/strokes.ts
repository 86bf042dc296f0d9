import { GreaterDepth, Group, type Color, type Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Stage } from "./stage";

export interface Stroke {
  points: Vector3[];
  colour: Color;
}

/** Any number of polylines, as instances. Where something hides them, they show thin and faint. */
export class Strokes {
  private readonly group = new Group();
  private readonly lines: LineSegments2[];
  private geometry = new LineSegmentsGeometry();

  /** Those of a higher `order` are drawn on top. */
  constructor(
    private readonly stage: Stage,
    pixels: number,
    order = 0,
  ) {
    const common = { vertexColors: true, transparent: true, depthWrite: false };
    this.lines = [
      new LineMaterial({ ...common, linewidth: pixels / 1.5, opacity: 0.4, depthFunc: GreaterDepth }),
      new LineMaterial({
        ...common,
        linewidth: pixels,
        polygonOffset: true,
        polygonOffsetFactor: -2,
        polygonOffsetUnits: -16,
      }),
    ].map((material) =>
      Object.assign(new LineSegments2(this.geometry, material), {
        renderOrder: 3 + order,
        frustumCulled: false,
      }),
    );
    this.group.add(...this.lines).visible = false;
    stage.add(this.group);
  }

  show(strokes: Stroke[]): void {
    const ends: number[] = [];
    const colours: number[] = [];
    for (const { points, colour } of strokes) {
      points.forEach((to, i) => {
        const from = points[i - 1];
        if (!from || from.equals(to)) return;
        ends.push(...from, ...to);
        colours.push(...colour, ...colour);
      });
    }
    this.group.visible = ends.length > 0;
    if (this.group.visible) {
      this.geometry.dispose();
      this.geometry = new LineSegmentsGeometry().setPositions(ends).setColors(colours);
      for (const line of this.lines) line.geometry = this.geometry;
    }
    this.stage.redraw();
  }
}
