// One number for each tile of an endless grid.

const KEY_SPAN = 2 ** 26;

/** Returns NaN for a tile so far out that its key would collide with another tile's. */
export function keyOfTile(tileX: number, tileZ: number): number {
    return Math.abs(tileX) <= KEY_SPAN / 2 ? tileZ * KEY_SPAN + tileX : NaN;
}

export function tileOfKey(key: number): [number, number] {
    const tileZ = Math.round(key / KEY_SPAN) + 0;
    return [key - tileZ * KEY_SPAN, tileZ];
}

/** The keys of the tiles that touch a disc, the nearest first. All lengths are in tiles. */
export function tilesWithin(
    x: number,
    z: number,
    reach: number,
    first = -Infinity,
    lastX = Infinity,
    lastZ = Infinity,
): number[] {
    const span = (centre: number, last: number): number[] => [
        Math.max(Math.floor(centre - reach), first, -KEY_SPAN / 2),
        Math.min(Math.floor(centre + reach), last, KEY_SPAN / 2 - 1),
    ];
    const [left, right] = span(x, lastX);
    const [near, far] = span(z, lastZ);
    const found: { key: number; distance: number }[] = [];
    for (let tileZ = near; tileZ <= far; tileZ++) {
        for (let tileX = left; tileX <= right; tileX++) {
            const distance = Math.hypot(Math.max(tileX - x, 0, x - tileX - 1), Math.max(tileZ - z, 0, z - tileZ - 1));
            if (distance <= reach) found.push({ key: keyOfTile(tileX, tileZ), distance });
        }
    }
    return found.sort((a, b) => a.distance - b.distance).map(({ key }) => key);
}
