export interface Triangulation {
    /** Column and row of each vertex. */
    coords: Int32Array;
    /** Three vertices a triangle, anticlockwise with columns to the right and rows upwards. None touches a hole. */
    triangles: Int32Array;
    /** Largest vertical distance to the grid's own surface, anywhere. Infinite if the rim of a hole did not fit. */
    error: number;
}

/** Every sample and every cell: the exact surface. */
export function triangulateExactly(heights: Float32Array, columns: number, rows: number): Triangulation {
    const coords = new Int32Array(2 * columns * rows);
    const triangles = new Int32Array(6 * (columns - 1) * (rows - 1));
    let written = 0;
    for (let row = 0, at = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++, at++) {
            coords[2 * at] = column;
            coords[2 * at + 1] = row;
            if (column + 1 === columns || row + 1 === rows) continue;
            triangles[written++] = at;
            triangles[written++] = at + 1;
            triangles[written++] = at + columns;
            triangles[written++] = at + 1;
            triangles[written++] = at + columns + 1;
            triangles[written++] = at + columns;
        }
    }
    return { coords, triangles: heights.includes(NaN) ? withoutHoles(triangles, coords, heights, columns) : triangles, error: 0 };
}

export function withoutHoles(triangles: Int32Array, coords: Int32Array, heights: Float32Array, columns: number): Int32Array {
    const heightOf = (vertex: number): number => heights[coords[2 * vertex + 1] * columns + coords[2 * vertex]];
    let kept = 0;
    for (let at = 0; at < triangles.length; at += 3) {
        if (Number.isNaN(heightOf(triangles[at]) + heightOf(triangles[at + 1]) + heightOf(triangles[at + 2]))) continue;
        for (let corner = 0; corner < 3; corner++) triangles[kept++] = triangles[at + corner];
    }
    return triangles.subarray(0, kept);
}
