// Making and finding elements. Strings always become text, so a trace cannot put markup in the page.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} id */
export function byId(id) {
    return typed(id, HTMLElement);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
    const element = document.getElementById(id);
    if (!(element instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
    return element;
}

/**
 * Replaces an element's children, leaving out any that are false or missing.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
    element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
export function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    fill(element, ...children);
    return element;
}

/**
 * @param {string} text
 * @param {() => void} onclick
 */
export function link(text, onclick) {
    return make("button", { className: "link", type: "button", onclick }, text);
}

/** @param {Child[]} children */
export function remark(...children) {
    return make("p", { className: "muted" }, ...children);
}

/**
 * @param {string} background
 * @param {"" | "line" | "ramp" | "hollow"} shape
 */
export function swatch(background, shape = "") {
    const element = make("span", { className: `swatch ${shape}` });
    element.style.background = background;
    return element;
}

/**
 * @param {string} background
 * @param {string} text
 * @param {"" | "line" | "hollow"} shape
 */
export function legendEntry(background, text, shape = "") {
    return make("li", {}, swatch(background, shape), text);
}

/** @param {[string, Child][]} entries names and values; those with no value are left out */
export function definitions(entries) {
    const rows = entries
        .filter(([, value]) => value)
        .flatMap(([name, value]) => [make("dt", {}, name), make("dd", {}, value)]);
    return make("dl", { className: "columns" }, ...rows);
}

/**
 * @template Row
 * @typedef {{heading: Child, cell: (row: Row) => Child, isNumber?: boolean}} TableColumn
 */

/**
 * A table without the columns whose cells would all be empty.
 * @template Row
 * @param {TableColumn<Row>[]} columns
 * @param {Row[]} rows
 * @param {(row: Row) => boolean} isCurrent
 */
export function table(columns, rows, isCurrent = () => false) {
    const kept = columns
        .map(({ heading, cell, isNumber }) => ({
            heading,
            cells: rows.map(cell),
            look: { className: isNumber ? "number" : "" },
        }))
        .filter(({ cells }) => cells.some(Boolean));
    const head = make("tr", {}, ...kept.map(({ heading, look }) => make("th", look, heading)));
    const body = rows.map((row, i) => {
        const line = kept.map(({ cells, look }) => make("td", look, cells[i]));
        return make("tr", { ariaCurrent: String(isCurrent(row)) }, ...line);
    });
    return make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
}

/**
 * Sets an element's text, and hides it if that is empty.
 * @param {string} id
 * @param {string | false | null | undefined} text
 */
export function say(id, text) {
    const element = byId(id);
    element.hidden = !text;
    if (element.textContent !== (text || "")) element.textContent = text || "";
}

/**
 * @param {string} id
 * @param {[value: string, text: string][]} options
 * @param {string} chosen is added if it is not among them, as when an address was typed
 */
export function setOptions(id, options, chosen) {
    const select = typed(id, HTMLSelectElement);
    const all = options.some(([value]) => value === chosen)
        ? options
        : [...options, [chosen, chosen]];
    fill(select, ...all.map(([value, text]) => make("option", { value }, text)));
    select.value = chosen;
}
