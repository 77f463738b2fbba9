// Arithmetic that several views need.

/**
 * @template {number | bigint} T
 * @param {T} value
 * @param {T} least wins if it is above `most`
 * @param {T} most
 */
export function clamp(value, least, most) {
    const capped = value > most ? most : value;
    return capped < least ? least : capped;
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} part from 0 to 1
 */
export function between(from, to, part) {
    return from + (to - from) * part;
}

/**
 * The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least that large.
 * @param {number} least
 */
export function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * The least and greatest of the finite numbers, or undefined if there are none.
 * @param {Iterable<number | null>} numbers
 */
export function extent(numbers) {
    let least = Infinity;
    let greatest = -Infinity;
    for (const number of numbers) {
        if (number === null || !Number.isFinite(number)) continue;
        least = Math.min(least, number);
        greatest = Math.max(greatest, number);
    }
    return least <= greatest ? { least, greatest } : undefined;
}

/**
 * A visit's number in a form that compares exactly with a bigint, and costs nothing below 2^53.
 * @param {import("./protocol.d.ts").Int} visit
 */
export function comparable(visit) {
    return typeof visit === "number" ? visit : BigInt(visit);
}
