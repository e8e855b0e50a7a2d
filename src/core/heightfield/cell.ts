/**
 * The exact surface inside one cell. `a` is the corner at the least x and z, `b` is along x from it, `c` along z and `d` opposite.
 * The cell is split from `b` to `c`, as Havok splits it. `u` and `v` run from 0 to 1 along x and z.
 */
export function heightInCell(a: number, b: number, c: number, d: number, u: number, v: number): number {
    return u + v <= 1 ? a + u * (b - a) + v * (c - a) : d + (1 - u) * (c - d) + (1 - v) * (b - d);
}
