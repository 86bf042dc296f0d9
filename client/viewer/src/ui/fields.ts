// Controls, each tied both ways to one setting.

import { CHOICES, type Amount, type Choice, type Flag, type Settings } from "../settings";
import { element, type Child } from "./dom";
import { showNotice } from "./notice";

export function labelled(label: string, control: HTMLElement, ...after: Child[]): HTMLElement {
  control.ariaLabel = label;
  return element("label", "field", element("span", "", label), control, ...after);
}

export function input(type: string): HTMLInputElement {
  const made = element("input");
  made.type = type;
  if (type === "number") made.step = "any";
  return made;
}

export function menu(options: readonly (readonly [value: string, label: string])[]): HTMLSelectElement {
  return element("select", "", ...options.map(([value, label]) => new Option(label, value)));
}

export function tickBox(label: string, box: HTMLInputElement): HTMLElement {
  return element("label", "check", box, label);
}

export class Fields {
  constructor(private readonly settings: Settings) {}

  check(key: Flag, label: string): HTMLElement {
    const box = input("checkbox");
    box.addEventListener("change", () => this.settings.set({ [key]: box.checked }));
    this.settings.watch([key], (now) => (box.checked = now[key]));
    return tickBox(label, box);
  }

  /** `names` are the labels for the setting's values in CHOICES, in the same order. */
  choice(key: Choice, label: string, names: readonly string[] = []): HTMLElement {
    return labelled(
      label,
      this.tie(key, menu(CHOICES[key].map((word, i) => [word, names[i] ?? word])), "change"),
    );
  }

  /** For a setting that is an index of `names`. */
  index(key: Amount, label: string, names: string[]): HTMLElement {
    return labelled(label, this.tie(key, menu(names.map((name, i) => [String(i), name])), "change"));
  }

  number(key: Amount, label: string, placeholder = "default"): HTMLElement {
    const field = this.ranged(key, "number");
    field.placeholder = placeholder;
    field.addEventListener("change", () => {
      if (field.validity.valid) return;
      showNotice(`${label} must be from ${field.min} to ${field.max} on this map.`, true);
    });
    return labelled(label, this.tie(key, field, "change"));
  }

  slider(key: Amount, label: string, unit = ""): HTMLElement {
    const slider = this.ranged(key, "range");
    slider.step = this.settings.ranges[key].whole ? "1" : "0.1";
    const reading = element("output");
    this.settings.watch([key], (now) => (reading.value = `${Math.round(now[key] ?? 0)}${unit}`));
    return labelled(label, this.tie(key, slider, "input"), reading);
  }

  private ranged(key: Amount, type: string): HTMLInputElement {
    const field = input(type);
    field.min = String(this.settings.ranges[key].least);
    field.max = String(this.settings.ranges[key].most);
    return field;
  }

  private tie(
    key: Amount | Choice,
    control: HTMLInputElement | HTMLSelectElement,
    event: string,
  ): HTMLElement {
    const show = (): void => {
      control.value = String(this.settings.now[key] ?? "");
    };
    control.addEventListener(event, () => {
      this.settings.enter(key, control.value);
      show();
    });
    this.settings.watch([key], show);
    return control;
  }
}
