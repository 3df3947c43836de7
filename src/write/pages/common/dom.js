/**
 * The page's element with this id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${id}. The file may be cut short.`);
  return found;
}

/** @param {string} id */
export const element = (id) => find(id, HTMLElement);

/**
 * A new element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** What the program wrote into the page. */
export const pageData = () => JSON.parse(element("data").textContent ?? "");

/**
 * @param {Element} button
 * @param {boolean} pressed
 */
export const setPressed = (button, pressed) => button.setAttribute("aria-pressed", String(pressed));

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * @param {number} value
 * @param {number} digits
 */
export const rounded = (value, digits = 3) => value.toLocaleString("en", { maximumSignificantDigits: digits });

/**
 * @param {HTMLElement} legend
 * @param {string} caption
 * @param {number[][]} colours sRGB bytes, evenly spaced.
 * @param {string[]} ticks Evenly spaced.
 */
export function fillLegend(legend, caption, colours, ticks) {
  const ramp = make("div");
  ramp.className = "ramp";
  ramp.style.background = `linear-gradient(90deg, ${colours.map((colour) => `rgb(${colour})`)})`;
  const labels = make("div", ...ticks.map((tick) => make("span", tick)));
  labels.className = "ticks";
  legend.replaceChildren(caption, ramp, labels);
}

/**
 * @param {string} name
 * @param {string} url
 */
export const saveAs = (name, url) => Object.assign(make("a"), { download: name, href: url }).click();
