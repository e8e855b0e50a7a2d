export interface Triangulation {
    /** Column and row of each vertex. */
    coords: number[];
    /** Three vertices a triangle, anticlockwise with columns to the right and rows upwards. None touches a hole. */
    triangles: number[];
    /** Largest vertical distance to the grid's own surface, anywhere. Infinite if the rim of a hole did not fit. */
    error: number;
}

/** Every sample and every cell: the exact surface. */
export function triangulateExactly(heights: Float32Array, columns: number, rows: number): Triangulation {
    const coords: number[] = [];
    const triangles: number[] = [];
    for (let row = 0, at = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++, at++) {
            coords.push(column, row);
            if (column + 1 < columns && row + 1 < rows)
                triangles.push(at, at + 1, at + columns, at + 1, at + columns + 1, at + columns);
        }
    }
    return { coords, triangles: withoutHoles(triangles, coords, heights, columns), error: 0 };
}

export function withoutHoles(triangles: number[], coords: number[], heights: Float32Array, columns: number): number[] {
    const heightOf = (vertex: number): number => heights[coords[2 * vertex + 1] * columns + coords[2 * vertex]];
    let kept = 0;
    for (let at = 0; at < triangles.length; at += 3) {
        if (Number.isNaN(heightOf(triangles[at]) + heightOf(triangles[at + 1]) + heightOf(triangles[at + 2]))) continue;
        for (let corner = 0; corner < 3; corner++) triangles[kept++] = triangles[at + corner];
    }
    triangles.length = kept;
    return triangles;
}
