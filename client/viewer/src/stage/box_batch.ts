import {
  type Box3,
  BoxGeometry,
  EdgesGeometry,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  LineSegments,
  Mesh,
  ShaderMaterial,
  type BufferGeometry,
  type Color,
  type Vector3Like,
} from "three";
import { SHADING, type Finish } from "./lighting";
import type { Stage } from "./stage";

export interface Look extends Pick<Finish, "heightShade" | "uncut"> {
  /** The opacities of faces and edges. At 0 they are not drawn. */
  faces: number;
  edges: number;
  /** Whether the boxes show through whatever is in front of them. */
  xray?: boolean;
  /** A box to clip to, instead of the section. */
  kept?: Box3;
  /** Where opaque faces coincide, the one with the higher rank is drawn. */
  rank?: number;
}

// The floats for each box: two corners and a colour.
const STRIDE = 9;

/** Collects boxes for a BoxBatch to draw. */
export class BoxList {
  numbers = new Float32Array(64 * STRIDE);
  count = 0;

  add({ min, max }: { min: Vector3Like; max: Vector3Like }, colour: Color): this {
    return this.addCorners([min.x, min.y, min.z, max.x, max.y, max.z], 0, colour);
  }

  /** Adds the box at `index` of a list that has six numbers for each box. */
  addCorners(corners: readonly number[], index: number, { r, g, b }: Color): this {
    const at = this.count++ * STRIDE;
    if (at === this.numbers.length) {
      const larger = new Float32Array(2 * at);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    for (let i = 0; i < 6; i++) this.numbers[at + i] = corners[6 * index + i] ?? 0;
    this.numbers.set([r, g, b], at + 6);
    return this;
  }
}

const CUBE = new BoxGeometry().translate(0.5, 0.5, 0.5);
const CUBE_EDGES = new EdgesGeometry(CUBE);

// The section clips a box by moving its corners, so the cut side is still closed by a face.
const VERTEX_SHADER = /* glsl */ `
  ${SHADING}
  uniform vec3 keptLow, keptHigh;
  attribute vec3 low, high, colour;
  varying vec3 tint;
  void main() {
    vec3 from = max(low, keptLow), to = min(high, keptHigh);
    vec3 at = mix(from, to, position);
    #ifdef EDGE_SHADE
      tint = hazed(colour * float(EDGE_SHADE), at);
    #else
      tint = hazed(colour * brightness(normal, at), at);
    #endif
    gl_Position = any(greaterThan(from, to)) ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * viewMatrix * vec4(at, 1.0);
  }`;

const FRAGMENT_SHADER = /* glsl */ `
  uniform float opacity;
  varying vec3 tint;
  void main() { gl_FragColor = vec4(tint, opacity); }`;

/** Any number of boxes, as instances: one draw call for their faces, and one for their edges. */
export class BoxBatch {
  private readonly group = new Group();
  private readonly faces = new Mesh(new InstancedBufferGeometry(), new ShaderMaterial());
  private readonly edges = new LineSegments(new InstancedBufferGeometry(), new ShaderMaterial());

  constructor(
    private readonly stage: Stage,
    look: Look,
  ) {
    for (const part of [this.faces, this.edges]) part.frustumCulled = false;
    this.group.add(this.faces, this.edges).visible = false;
    this.restyle(look);
    stage.add(this.group);
  }

  restyle(look: Look): void {
    const paint = (part: typeof this.faces | typeof this.edges, opacity: number, defines = {}): void => {
      part.visible = opacity > 0;
      part.renderOrder = look.xray ? 2 : 0;
      part.material.dispose();
      part.material = new ShaderMaterial({
        vertexShader: VERTEX_SHADER,
        fragmentShader: FRAGMENT_SHADER,
        uniforms: this.stage.lighting.uniforms({ ...look, opacity }, look.kept),
        defines,
        transparent: opacity < 1 || look.xray === true,
        depthWrite: opacity === 1 && !look.xray,
        depthTest: !look.xray,
        polygonOffset: part === this.faces,
        polygonOffsetFactor: 1 - 0.2 * (look.rank ?? 0),
        polygonOffsetUnits: 8 - 2 * (look.rank ?? 0),
      });
    };
    paint(this.faces, look.faces);
    paint(this.edges, look.edges, { EDGE_SHADE: look.faces === 1 ? 0.3 : 1 });
  }

  /** With no list, it shows nothing. */
  show(list = new BoxList()): void {
    const buffer = new InstancedInterleavedBuffer(list.numbers.subarray(0, list.count * STRIDE), STRIDE);
    const fill = (part: typeof this.faces | typeof this.edges, shape: BufferGeometry): void => {
      part.geometry.dispose();
      part.geometry = new InstancedBufferGeometry().setIndex(shape.index?.clone() ?? null);
      for (const [name, attribute] of Object.entries(shape.attributes))
        part.geometry.setAttribute(name, attribute.clone());
      ["low", "high", "colour"].forEach((name, i) =>
        part.geometry.setAttribute(name, new InterleavedBufferAttribute(buffer, 3, 3 * i)),
      );
    };
    fill(this.faces, CUBE);
    fill(this.edges, CUBE_EDGES);
    this.showFirst(list.count);
  }

  showFirst(count: number): void {
    this.faces.geometry.instanceCount = this.edges.geometry.instanceCount = count;
    this.group.visible = count > 0;
    this.stage.redraw();
  }

  /** Changes the opacities. Unlike setting a new look, this is cheap enough to do on every frame. */
  fade(faces: number, edges: number): void {
    Object.assign(this.faces.material.uniforms.opacity ?? {}, { value: faces });
    Object.assign(this.edges.material.uniforms.opacity ?? {}, { value: edges });
  }
}
