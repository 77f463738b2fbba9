// A canvas that keeps its size and sharpness, and turns mouse, wheel and touch into gestures.

import { theme } from "./colours.js";
import { byId, fill, make, typed } from "./dom.js";
import { Inputs, refresh } from "./frames.js";
import { clamp } from "./numbers.js";

/**
 * @typedef {{x: number, y: number}} Point in CSS pixels from the canvas's upper left
 *
 * @typedef {object} Gestures
 * @property {(point: Point) => string[] | undefined} describe the lines of a tooltip
 * @property {(point: Point) => void} click
 * @property {(point: Point) => void} doubleClick
 * @property {(from: Point, to: Point) => void} drag by one step
 * @property {() => void} [drop]
 * @property {(pixels: number) => void} [slide] the wheel has turned sideways
 * @property {(factor: number, about: Point) => void} zoom
 */

/** A press that moves no further than this is a click. */
const CLICK_PIXELS = 4;

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
    return Math.hypot(a.x - b.x, a.y - b.y);
}

export class Surface {
    #width = 0;
    height = 0;
    #inputs = new Inputs();
    /** @type {Map<number, Point>} Where each finger or pressed button last counted. */
    #pointers = new Map();
    #isDragging = false;

    /**
     * @param {string} id
     * @param {() => Gestures} gestures
     */
    constructor(id, gestures) {
        const canvas = (this.canvas = typed(id, HTMLCanvasElement));
        this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        this.gestures = gestures;
        new ResizeObserver(() => {
            this.#measure();
            refresh();
        }).observe(canvas);

        canvas.onpointerdown = (event) => this.#press(event);
        canvas.onpointermove = (event) => this.#move(event);
        canvas.onpointerup = canvas.onpointercancel = (event) => this.#release(event);
        canvas.onpointerleave = () => this.#showTooltip();
        canvas.ondblclick = (event) => gestures().doubleClick(pointOf(event));
        canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    }

    #measure() {
        this.#width = this.canvas.clientWidth;
        this.height = this.canvas.clientHeight;
    }

    /** 0 while it is hidden. The observer would tell of its coming into sight a frame late. */
    get width() {
        if (!this.#width) this.#measure();
        return this.#width;
    }

    get middle() {
        return { x: this.width / 2, y: this.height / 2 };
    }

    /**
     * Clears the canvas and returns its pen, unless the picture would be as it is.
     * @param {unknown[]} inputs all that the picture depends on
     */
    begin(...inputs) {
        const { canvas, pen, width, height } = this;
        canvas.classList.remove("stale");
        if (!this.#inputs.changed(width, height, devicePixelRatio, theme, ...inputs))
            return undefined;
        const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
        if (canvas.width === across && canvas.height === down) pen.reset();
        else Object.assign(canvas, { width: across, height: down });
        pen.scale(devicePixelRatio, devicePixelRatio);
        pen.lineJoin = pen.lineCap = "round";
        pen.textBaseline = "middle";
        // Without ligatures, which would turn a label's 4x4 or >= into something else.
        pen.textRendering = "optimizeSpeed";
        return pen;
    }

    /** Fades the picture, which is of something else, unless the next comes at once. */
    wait() {
        this.canvas.classList.add("stale");
    }

    /** @param {PointerEvent} event */
    #press(event) {
        if (event.button !== 0) return;
        this.canvas.setPointerCapture(event.pointerId);
        this.#pointers.set(event.pointerId, pointOf(event));
        this.#isDragging = this.#pointers.size > 1;
        this.#showTooltip();
    }

    /** @param {PointerEvent} event */
    #move(event) {
        const point = pointOf(event);
        const last = this.#pointers.get(event.pointerId);
        if (!last) return this.#showTooltip(this.gestures().describe(point), event);
        if (!this.#isDragging && distance(last, point) <= CLICK_PIXELS) return;
        this.#isDragging = true;
        const other = [...this.#pointers.values()].find((pointer) => pointer !== last);
        this.#pointers.set(event.pointerId, point);
        if (!other) this.gestures().drag(last, point);
        else
            this.gestures().zoom((distance(point, other) + 1) / (distance(last, other) + 1), other);
    }

    /** @param {PointerEvent} event */
    #release(event) {
        if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
        if (this.#isDragging) this.gestures().drop?.();
        else if (event.type === "pointerup") this.gestures().click(pointOf(event));
    }

    /** @param {WheelEvent} event */
    #wheel(event) {
        event.preventDefault();
        this.#showTooltip();
        const gestures = this.gestures();
        const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
        if (gestures.slide && Math.abs(event.deltaX) > Math.abs(event.deltaY))
            return gestures.slide(event.deltaX * unit);
        // A pinch on a touchpad comes as small turns of the wheel, with Control.
        const doublings = (-event.deltaY * unit) / (event.ctrlKey ? 60 : 200);
        gestures.zoom(2 ** clamp(doublings, -2, 2), pointOf(event));
    }

    /**
     * @param {string[]} [lines]
     * @param {MouseEvent} [event]
     */
    #showTooltip(lines, event) {
        const tooltip = byId("tooltip");
        tooltip.hidden = !lines;
        this.canvas.classList.toggle("pointing", Boolean(lines));
        if (!lines || !event) return;
        fill(tooltip, ...lines.map((line) => make("div", {}, line)));
        const { offsetWidth, offsetHeight, style } = tooltip;
        const fitsBelow = event.clientY + offsetHeight + 24 < innerHeight;
        style.left = `${clamp(event.clientX + 14, 0, innerWidth - offsetWidth - 8)}px`;
        style.top = `${event.clientY + (fitsBelow ? 18 : -offsetHeight - 12)}px`;
    }
}

/** @param {MouseEvent} event */
function pointOf(event) {
    return { x: event.offsetX, y: event.offsetY };
}
