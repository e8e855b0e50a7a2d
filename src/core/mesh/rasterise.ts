/** A pixel's centre this far outside a triangle, as a share of it, still counts, so that rounding leaves no gap along an edge. */
const SLACK = 1e-6;

/** Visits the pixels whose centres lie in a triangle, with the weights of its second and third corners. */
export function rasterise(
    across: number[],
    down: number[],
    { columns, rows }: { columns: number; rows: number },
    visit: (column: number, row: number, towardsB: number, towardsC: number) => void,
): void {
    const bx = across[1] - across[0];
    const by = down[1] - down[0];
    const cx = across[2] - across[0];
    const cy = down[2] - down[0];
    const area = bx * cy - by * cx;
    if (area === 0) return;
    const left = Math.max(Math.ceil(Math.min(...across) - SLACK), 0);
    const right = Math.min(Math.max(...across) + SLACK, columns - 1);
    const bottom = Math.min(Math.max(...down) + SLACK, rows - 1);
    for (let row = Math.max(Math.ceil(Math.min(...down) - SLACK), 0); row <= bottom; row++) {
        for (let column = left; column <= right; column++) {
            const x = column - across[0];
            const y = row - down[0];
            const towardsB = (x * cy - y * cx) / area;
            const towardsC = (y * bx - x * by) / area;
            if (Math.min(towardsB, towardsC, 1 - towardsB - towardsC) >= -SLACK) visit(column, row, towardsB, towardsC);
        }
    }
}
