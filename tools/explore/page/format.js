// Numbers and other values as text. Only `brief` and `percent` round.

/** @import {Int, Value} from "./protocol.d.ts" */

const SUFFIXES = ["", "k", "M", "G", "T"];

/** @param {Int | bigint} count */
export function grouped(count) {
    return String(BigInt(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {Int | bigint} count
 * @param {string} noun
 */
export function counted(count, noun) {
    return `${grouped(count)} ${noun}${BigInt(count) === 1n ? "" : "s"}`;
}

/**
 * As short as it can be while exact: 200M, but 200,000,100.
 * @param {bigint} count
 */
export function abbreviated(count) {
    const power = Math.min(Math.floor((String(count).length - 1) / 3), SUFFIXES.length - 1);
    const unit = 1000n ** BigInt(power);
    if (count < 1000n || (count * 100n) % unit) return grouped(count);
    return `${Number((count * 100n) / unit) / 100}${SUFFIXES[power]}`;
}

/**
 * Reads a whole number as people write it: 1234, 1,234, #1234, 5k, 1.5M or 1e9.
 * @param {string} text
 */
export function parseCount(text) {
    const digits = text.trim().replace(/(?<=\d)[,_\s](?=\d{3}(\D|$))/g, "");
    const match = /^#?(\d+)(?:\.(\d+))?(?:([kMGT])|e(\d\d?))?$/.exec(digits);
    if (!match) return undefined;
    const [, whole, fraction = "", suffix = "", exponent] = match;
    const zeros = (exponent ? Number(exponent) : 3 * SUFFIXES.indexOf(suffix)) - fraction.length;
    return zeros < 0 ? undefined : BigInt(whole + fraction + "0".repeat(zeros));
}

/**
 * All of a value, as ts-view writes it.
 * @param {Value | undefined} value
 */
export function exact(value) {
    return String(value ?? "NA");
}

/**
 * A value where room is short, or "" if it is missing. Whole numbers keep all their digits.
 * @param {Value | undefined} value
 */
export function brief(value) {
    if (typeof value !== "number" || Number.isInteger(value)) return String(value ?? "");
    return Math.abs(value) >= 1e4 ? value.toFixed(1) : String(Number(value.toPrecision(5)));
}

/** @param {number} share from 0 to 1 */
export function percent(share) {
    if (share === 0 || share === 1) return `${share * 100}%`;
    if (share < 0.001) return "<0.1%";
    return share > 0.999 ? ">99.9%" : `${(share * 100).toFixed(1)}%`;
}

/**
 * @param {string} text
 * @param {number} most characters
 */
export function shortened(text, most) {
    return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/**
 * The value of a numeric column, near enough to draw or sort by. NaN if it is missing.
 * @param {Value | undefined} value
 */
export function numeric(value) {
    if (value === "Inf") return Infinity;
    return value === "-Inf" ? -Infinity : Number(value ?? NaN);
}

/**
 * A message of the tools, which start in lower case, as a sentence.
 * @param {string} message
 */
export function sentence(message) {
    const capital = message.replace(/^[a-z](?=[a-z]+ )|^a /, (letter) => letter.toUpperCase());
    return /[.?]$/.test(capital) ? capital : `${capital}.`;
}
