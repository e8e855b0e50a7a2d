/** Copies one square of `side`² samples out of a strip of them that is `across` samples wide. What the strip lacks is NaN. */
export function cutTile(strip: Float32Array, across: number, index: number, side: number): Float32Array {
    const columns = Math.min(side, across - index * side);
    const tile = new Float32Array(side * side).fill(NaN);
    for (let row = 0; row < strip.length / across; row++) {
        const start = row * across + index * side;
        tile.set(strip.subarray(start, start + columns), row * side);
    }
    return tile;
}
