// The shading that all surfaces share, and the section plane that cuts them.

import {
  Box3,
  DoubleSide,
  GreaterDepth,
  LessEqualDepth,
  ShaderMaterial,
  Vector2,
  Vector3,
  type Color,
  type IUniform,
} from "three";
import type { Space } from "../space";
import { PALETTE } from "./palette";

export const EVERYWHERE = new Box3(new Vector3().setScalar(-1e9), new Vector3().setScalar(1e9));

export const SHADING = /* glsl */ `
  uniform vec3 up, sun, sky;
  uniform vec2 haze, heights;
  uniform float heightShade;

  float brightness(vec3 normal, vec3 at) {
    float height = clamp((dot(at, up) - heights.x) / (heights.y - heights.x), 0.0, 1.0);
    return (0.76 + 0.28 * dot(normal, up) + 0.24 * dot(normal, sun)) * (1.0 - heightShade * (1.0 - height));
  }

  vec3 hazed(vec3 colour, vec3 at) {
    return mix(colour, sky, 0.4 * smoothstep(haze.x, haze.y, distance(at, cameraPosition)));
  }`;

export interface Finish {
  colour?: Color;
  opacity?: number;
  /** How much darker it is at the bottom of the map. */
  heightShade?: number;
  uncut?: boolean;
  /** Whether it is drawn only where something hides it. */
  behind?: boolean;
}

export class Lighting {
  /** The part of space that the section plane does not cut away. */
  readonly kept = EVERYWHERE.clone();
  /** The distances at which haze starts, and is thickest. */
  readonly haze = new Vector2();
  /** The heights at which the height shading is darkest, and at which it ends. */
  readonly heights = new Vector2();
  private readonly shared: Record<string, IUniform>;

  constructor({ up }: Space) {
    this.shared = {
      up: { value: up },
      sun: { value: new Vector3(0.9, 0.35, 0.35).projectOnPlane(up).normalize() },
      sky: { value: PALETTE.sky },
      haze: { value: this.haze },
      heights: { value: this.heights },
    };
  }

  uniforms(
    { opacity = 1, heightShade = 0, uncut = false }: Finish,
    kept = this.kept,
  ): Record<string, IUniform> {
    const { min, max } = uncut ? EVERYWHERE : kept;
    return {
      ...this.shared,
      keptLow: { value: min },
      keptHigh: { value: max },
      opacity: { value: opacity },
      heightShade: { value: heightShade },
    };
  }

  /** For triangles, instanced or not. It needs no normals, and lights both sides. */
  material(finish: Finish): ShaderMaterial {
    const transparent = (finish.opacity ?? 1) < 1;
    return new ShaderMaterial({
      uniforms: { ...this.uniforms(finish), colour: { value: finish.colour ?? PALETTE.level } },
      side: DoubleSide,
      forceSinglePass: true,
      transparent,
      depthWrite: !transparent,
      depthFunc: finish.behind ? GreaterDepth : LessEqualDepth,
      vertexShader: /* glsl */ `
        uniform vec3 colour;
        varying vec3 at, tint;
        void main() {
          vec4 placed = vec4(position, 1.0);
          tint = colour;
          #ifdef USE_INSTANCING
            placed = instanceMatrix * placed;
            tint = instanceColor;
          #endif
          at = (modelMatrix * placed).xyz;
          gl_Position = projectionMatrix * modelViewMatrix * placed;
        }`,
      fragmentShader: /* glsl */ `
        ${SHADING}
        uniform vec3 keptLow, keptHigh;
        uniform float opacity;
        varying vec3 at, tint;
        void main() {
          vec3 normal = normalize(cross(dFdx(at), dFdy(at)));
          if (at != clamp(at, keptLow, keptHigh)) discard;
          gl_FragColor = vec4(hazed(tint * brightness(normal, at), at), opacity);
        }`,
    });
  }
}
