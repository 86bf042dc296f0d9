import type { Color } from "three";
import { addReadings, element } from "./dom";

export interface Key {
  colour: Color;
  label: string;
}

export interface Entry {
  title: string;
  /** A short note, such as how many are drawn. */
  note?: string;
  /** A single colour is shown before the title. A scale is shown under it as a bar, and a list as rows. */
  colour?: Color;
  scale?: Key[];
  list?: Key[];
  warning?: string;
}

function painted(className: string, colour: Color, text = ""): HTMLElement {
  const made = element("span", className, text);
  made.style.background = `#${colour.getHexString()}`;
  return made;
}

function draw({ title, note = "", colour, scale = [], list = [], warning }: Entry): HTMLElement[] {
  const line = (key: Key): HTMLElement => element("span", "key", painted("swatch", key.colour), key.label);
  return [
    element("div", "heading", colour ? line({ colour, label: title }) : title, element("span", "note", note)),
    element("div", "scale", ...scale.map((key) => painted("", key.colour, key.label))),
    element("div", "list", ...list.map(line)),
    element("div", "warning", warning ?? ""),
  ];
}

/** Says what each colour in the picture means. */
export class Legend {
  private readonly entries = element("ul", "legend");

  /** Reserves a slot in the legend. Returns a function that fills the slot or, given no entry, clears it. */
  place(): (entry?: Entry) => void {
    const item = this.entries.appendChild(element("li"));
    let shown: string | undefined;
    return (entry) => {
      const text = entry && JSON.stringify(entry);
      if (text !== shown) item.replaceChildren(...(entry ? draw(entry) : []));
      shown = text;
    };
  }

  mount(): void {
    addReadings("Legend", this.entries);
  }
}
