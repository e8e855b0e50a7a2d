// Shapes whose answers are known, as lists of triangles of three [x, y, z] corners. A triangle faces along (c - a) × (b - a).
import { hash } from "../support/terrains.js";

/** `at(u, v)` takes both from 0 to 1. It faces up where u runs along x and v along z. */
export function sheet(across, down, at) {
    return Array.from({ length: across * down }, (_, cell) => {
        const [u, v] = [cell % across, Math.floor(cell / across)];
        const [a, b, c, d] = [0, 1, 2, 3].map((corner) => at((u + (corner & 1)) / across, (v + (corner >> 1)) / down));
        return [
            [a, b, c],
            [b, d, c],
        ];
    }).flat();
}

export const flipped = (triangles) => triangles.map(([a, b, c]) => [a, c, b]);

export const level = (y, half, cells = 1) => sheet(cells, cells, (u, v) => [half * (2 * u - 1), y, half * (2 * v - 1)]);

/** A closed box that faces outwards. */
export function block(min, max, cells = 1) {
    return [0, 1, 2].flatMap((axis) => {
        const side = (w) =>
            sheet(cells, cells, (u, v) => min.map((low, at) => low + (max[at] - low) * [w, v, u][(at + 3 - axis) % 3]));
        return [...side(1), ...flipped(side(0))];
    });
}

/** A closed, lumpy ball round the origin. */
export const boulder = (radius, cells) =>
    block([-cells, -cells, -cells], [cells, cells, cells], cells).map((corners) =>
        corners.map((corner) => {
            const [x, y, z] = corner.map(Math.round);
            return [x, y, z].map((value) => Math.fround((value * radius * (1 + 0.02 * hash(x, y, z))) / Math.hypot(x, y, z)));
        }),
    );

/** Ground at 0 out to ±50, with a roof from 6 to 8 over x and z from -20 to 20, and a wall from x = 10 to 12 under it. */
export const CAVE = [...level(0, 50, 60), ...block([-20, 6, -20], [20, 8, 20], 16), ...block([10, -1, -20], [12, 7, 20], 4)];
