/** @typedef {number[]} Vec Three numbers. */

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const add = (a, b, times = 1) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];

/** @type {(a: Vec, b: Vec) => Vec} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vec, factor: number) => Vec} */
export const scaled = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vec) => number} */
export const norm = (a) => Math.sqrt(dot(a, a));

/** @type {(values: Float32Array, index: number) => Vec} */
export const vecAt = (values, index) => [values[3 * index], values[3 * index + 1], values[3 * index + 2]];

export const UP = [0, 1, 0];
export const DOWN = [0, -1, 0];
