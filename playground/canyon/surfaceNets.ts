// Gibson's surface nets: one vertex in each cell that the surface crosses, and one quad across each edge that it cuts.

/** `field` is negative inside rock, and holds `size` samples along x, then y, then z. Positions are in cells. */
export function surfaceNets(field: Float32Array, size: number[]): { positions: number[]; indices: number[] } {
    const strides = [1, size[0], size[0] * size[1]];
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
        (bits) => (bits & 1) + ((bits >> 1) & 1) * strides[1] + (bits >> 2) * strides[2],
    );
    const vertexAt = new Int32Array(field.length);
    const positions: number[] = [];
    const indices: number[] = [];
    const addCell = (at: number, cell: number[]): void => {
        const sum = [0, 0, 0];
        let crossings = 0;
        for (let corner = 0; corner < 8; corner++) {
            for (let axis = 0; axis < 3; axis++) {
                const from = field[at + corners[corner]];
                const to = field[at + corners[corner | (1 << axis)]];
                if (from < 0 === to < 0) continue;
                for (let part = 0; part < 3; part++) sum[part] += part === axis ? from / (from - to) : (corner >> part) & 1;
                crossings++;
            }
        }
        vertexAt[at] = positions.length / 3;
        positions.push(...cell.map((start, axis) => start + sum[axis] / crossings));
        for (let axis = 0; axis < 3; axis++) {
            const u = (axis + 1) % 3;
            const v = (axis + 2) % 3;
            if (field[at] < 0 === field[at + strides[axis]] < 0 || cell[u] === 0 || cell[v] === 0) continue;
            const quad = [0, strides[u], strides[u] + strides[v], strides[v]].map((back) => vertexAt[at - back]);
            const [a, b, c, d] = field[at] < 0 ? quad.reverse() : quad;
            indices.push(a, b, c, a, c, d);
        }
    };
    for (let z = 0; z < size[2] - 1; z++) {
        for (let y = 0; y < size[1] - 1; y++) {
            for (let x = 0, at = y * strides[1] + z * strides[2]; x < size[0] - 1; x++, at++) {
                let inside = 0;
                for (let corner = 0; corner < 8; corner++) if (field[at + corners[corner]] < 0) inside++;
                if (inside % 8 !== 0) addCell(at, [x, y, z]);
            }
        }
    }
    return { positions, indices };
}
