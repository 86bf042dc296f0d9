import { Color, ColorManagement } from "three";

// The shaders light colours as they are written, so that the legend matches the picture.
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
  goal: new Color("#ff5fa2"),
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
  blocked: new Color("#ff6b57"),
};

const RAMP = ["#ff5d73", "#ffa94d", "#f5e663", "#69db7c", "#38d9d9", "#5c9dff", "#b197fc"].map(
  (hex) => new Color(hex),
);
const SERIES = ["#35d6ed", "#ff6b9d", "#9be564", "#b197fc", "#ffd23f", "#5c9dff", "#20c997", "#f5a97f"].map(
  (hex) => new Color(hex),
);

/** From red at 0 to violet at 1. */
export function ramp(share: number): Color {
  const at = Math.min(1, Math.max(0, share)) * (RAMP.length - 1);
  const [low = PALETTE.level, high = low] = RAMP.slice(Math.floor(at));
  return low.clone().lerp(high, at % 1);
}

/** For things that have no order. */
export function series(index: number): Color {
  return SERIES[index % SERIES.length] ?? PALETTE.level;
}
