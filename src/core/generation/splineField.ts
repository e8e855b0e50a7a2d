// A uniform quadratic B-spline through a function of the plane, whose lattice is filled on demand and cached.
// A costly broad shape is thus evaluated once for thousands of samples, and gains a continuous analytic gradient.

/** Writes three channels for the point (x, z) at `out[offset]` onwards. It must depend on the point alone. */
export type FieldFunction = (x: number, z: number, out: Float64Array, offset: number) => void;

// The cache wraps round in both directions. It is wide because callers sample in rows.
const COLUMNS = 1024;
const ROWS = 8;
/** A node holds its two lattice coordinates, then its channels. */
const STRIDE = 5;

/** Three smooth channels. `sample` leaves its results in the fields, so that nothing is allocated. */
export class SplineField {
    public first = 0.5;
    public firstSlopeX = 0.5;
    public firstSlopeZ = 0.5;
    public second = 0.5;
    public third = 0.5;

    private readonly nodes = new Float64Array(COLUMNS * ROWS * STRIDE).fill(NaN);
    /** The 3 × 3 nodes round the last sample, channel by channel. */
    private readonly patch = new Float64Array(27);
    private patchColumn = NaN;
    private patchRow = NaN;
    private readonly density: number;

    public constructor(
        private readonly evaluate: FieldFunction,
        private readonly spacing: number,
    ) {
        this.density = 1 / spacing;
    }

    public sample(x: number, z: number): void {
        const { patch: p, density } = this;
        const column = Math.floor(x * density + 0.5);
        const row = Math.floor(z * density + 0.5);
        if (column !== this.patchColumn || row !== this.patchRow) this.loadPatch(column, row);

        const u = x * density + 0.5 - column;
        const v = z * density + 0.5 - row;
        const u0 = 0.5 * (1 - u) * (1 - u);
        const u2 = 0.5 * u * u;
        const u1 = 1 - u0 - u2;
        const v0 = 0.5 * (1 - v) * (1 - v);
        const v2 = 0.5 * v * v;
        const v1 = 1 - v0 - v2;

        const left = p[0] * v0 + p[3] * v1 + p[6] * v2;
        const middle = p[1] * v0 + p[4] * v1 + p[7] * v2;
        const right = p[2] * v0 + p[5] * v1 + p[8] * v2;
        const near = p[0] * u0 + p[1] * u1 + p[2] * u2;
        const centre = p[3] * u0 + p[4] * u1 + p[5] * u2;
        const far = p[6] * u0 + p[7] * u1 + p[8] * u2;
        this.first = left * u0 + middle * u1 + right * u2;
        this.firstSlopeX = ((middle - left) * (1 - u) + (right - middle) * u) * density;
        this.firstSlopeZ = ((centre - near) * (1 - v) + (far - centre) * v) * density;
        this.second =
            (p[9] * u0 + p[10] * u1 + p[11] * u2) * v0 +
            (p[12] * u0 + p[13] * u1 + p[14] * u2) * v1 +
            (p[15] * u0 + p[16] * u1 + p[17] * u2) * v2;
        this.third =
            (p[18] * u0 + p[19] * u1 + p[20] * u2) * v0 +
            (p[21] * u0 + p[22] * u1 + p[23] * u2) * v1 +
            (p[24] * u0 + p[25] * u1 + p[26] * u2) * v2;
    }

    private loadPatch(column: number, row: number): void {
        const { nodes, patch, spacing } = this;
        for (let k = 0; k < 9; k++) {
            const i = column + (k % 3) - 1;
            const j = row + Math.floor(k / 3) - 1;
            const at = ((j & (ROWS - 1)) * COLUMNS + (i & (COLUMNS - 1))) * STRIDE;
            if (nodes[at] !== i || nodes[at + 1] !== j) {
                nodes[at] = i;
                nodes[at + 1] = j;
                this.evaluate(i * spacing, j * spacing, nodes, at + 2);
            }
            patch[k] = nodes[at + 2];
            patch[k + 9] = nodes[at + 3];
            patch[k + 18] = nodes[at + 4];
        }
        this.patchColumn = column;
        this.patchRow = row;
    }
}
