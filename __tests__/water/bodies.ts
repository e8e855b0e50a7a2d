// Inland water for the tests, in Node and in the page.

/** A square lake. Its basin, not its bounds, gives it its shore. */
export const lake = (x, z, half, level) => ({
    bounds: { minX: x - half, minZ: z - half, maxX: x + half, maxZ: z + half },
    sample: (_x, _z, result) => Boolean(Object.assign(result, { level, flowX: 0, flowZ: 0 })),
    createGeometry: () => ({
        positions: [-1, 1].flatMap((row) => [-1, 1].flatMap((column) => [x + column * half, level, z + row * half])),
        indices: [0, 1, 2, 2, 1, 3],
    }),
});

/** A straight river along z, which flows towards +z. */
export const river = (x, half, [fromZ, toZ], levelAt, speed) => ({
    bounds: { minX: x - half, minZ: fromZ, maxX: x + half, maxZ: toZ },
    sample: (_x, z, result) => Boolean(Object.assign(result, { level: levelAt(z), flowX: 0, flowZ: speed })),
    createGeometry: () => ({
        positions: [fromZ, toZ].flatMap((z) => [x - half, levelAt(z), z, x + half, levelAt(z), z]),
        indices: [0, 1, 2, 2, 1, 3],
    }),
});
