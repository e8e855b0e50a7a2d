// Analytic terrains, for Node and for the page.

/** `height(u, v)` is asked for each column and row. */
export function grid(columns, rows, height) {
    return {
        heights: new Float32Array(columns * rows).map((_, at) => height(at % columns, Math.floor(at / columns))),
        columns,
        rows,
    };
}

/** A repeatable number from 0 to 1 for each pair of integers. */
export function hash(x, y, seed = 0) {
    let value = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(seed + 1, 0x9e3779b1);
    value = Math.imul(value ^ (value >>> 15), 0x85ebca6b);
    value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
    return ((value ^ (value >>> 16)) >>> 0) / 2 ** 32;
}

/** Creased hills with detail at every scale, about 0 to 100 m high, in cells. */
export function rough(u, v) {
    let height = 0;
    for (let octave = 0, size = 140, weight = 45; octave < 6; octave++, size /= 2.1, weight /= 2) {
        const angle = octave * 2.4 + 0.5;
        const [a, b] = [u * Math.cos(angle) + v * Math.sin(angle), v * Math.cos(angle) - u * Math.sin(angle)];
        height += weight * (1 - Math.abs(Math.sin(a / size + octave) * Math.cos(b / size + 2 * octave)));
    }
    return height;
}
