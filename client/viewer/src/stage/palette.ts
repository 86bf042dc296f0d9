import { Color, ColorManagement } from "three";

// Colours reach the shaders without colour space conversion, so that the legend matches the 3D view.
ColorManagement.enabled = false;

export const PALETTE = {
  sky: new Color("#0d1219"),
  level: new Color("#9db2cf"),
  bounds: new Color("#3c4b5f"),
  box: new Color("#58a6ff"),
  portal: new Color("#ff8fd8"),
  obstacle: new Color("#ff8a3d"),
  disabled: new Color("#6b5d53"),
  selected: new Color("#ffffff"),
  rebuilt: new Color("#ffe9a8"),
  start: new Color("#3ddc84"),
  goal: new Color("#ffffff"),
  raw: new Color("#c79bff"),
  smoothed: new Color("#ffffff"),
  curve: new Color("#ffd23f"),
  craft: new Color("#fff3b0"),
  expandedFirst: new Color("#3d8bff"),
  expandedLast: new Color("#3dffd0"),
  failure: new Color("#ff4545"),
  parent: new Color("#ff5fa2"),
  child: new Color("#ffd23f"),
  neighbour: new Color("#35d6ed"),
  part: new Color("#b5f0cd"),
  ship: new Color("#d9b8f0"),
  hole: new Color("#ff8fd8"),
  link: new Color("#e879f9"),
  loaded: new Color("#3ddc84"),
  unloaded: new Color("#66768c"),
  schedule: new Color("#f5a97f"),
  place: new Color("#7cb8ff"),
  blocked: new Color("#ff6b57"),
};

/** A scale from 0 to 1 through these colours. */
function rampOf(...stops: string[]): (share: number) => Color {
  const colours = stops.map((hex) => new Color(hex));
  return (share) => {
    const at = Math.min(1, Math.max(0, share)) * (colours.length - 1);
    const [low = PALETTE.level, high = low] = colours.slice(Math.floor(at));
    return low.clone().lerp(high, at % 1);
  };
}

export const ramp = rampOf("#ff5d73", "#ffa94d", "#f5e663", "#69db7c", "#38d9d9", "#5c9dff", "#b197fc");

/** These two share no hue, so free space and solid are never confused. */
export const coolRamp = rampOf("#d9f99d", "#4ade80", "#22d3ee", "#5c8dff", "#b197fc");
export const warmRamp = rampOf("#ffc078", "#e8743b", "#c9382f", "#a8326b", "#7d5a50");

const SERIES = ["#35d6ed", "#ff6b9d", "#9be564", "#b197fc", "#ffd23f", "#5c9dff", "#20c997", "#f5a97f"].map(
  (hex) => new Color(hex),
);

/** Colours for categories that have no order. */
export function series(index: number): Color {
  return SERIES[index % SERIES.length] ?? PALETTE.level;
}
