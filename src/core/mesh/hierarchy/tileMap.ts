import type { RgbaImage } from "../../soil/soilImages.js";
import type { Soup } from "./soup.js";

/** How many texels the triangles cover, counting repeats. */
export function texelsCovered({ indices }: Soup, uvs: Float32Array, { columns, rows }: RgbaImage): number {
    let sum = 0;
    for (let at = 0; at < indices.length; at += 3) {
        const a = indices[at] * 2;
        const b = indices[at + 1] * 2;
        const c = indices[at + 2] * 2;
        const doubled = Math.abs((uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1]));
        if (doubled < Infinity) sum += doubled / 2;
    }
    return sum * columns * rows;
}

/** A coordinate of exactly 1 is the far edge of the map, not the start of its repeat. */
function texelAt(coordinate: number, count: number): number {
    return coordinate === 1 ? count - 1 : Math.min(Math.floor((coordinate - Math.floor(coordinate)) * count), count - 1) || 0;
}

/** The nearest texel to each vertex, as RGBA. */
export function sampleTileMap(uvs: Float32Array, { data, columns, rows }: RgbaImage): Uint8Array {
    const colors = new Uint8Array(uvs.length * 2);
    for (let vertex = 0; vertex < uvs.length / 2; vertex++) {
        const texel = texelAt(uvs[vertex * 2 + 1], rows) * columns + texelAt(uvs[vertex * 2], columns);
        for (let channel = 0; channel < 4; channel++) colors[vertex * 4 + channel] = data[texel * 4 + channel];
    }
    return colors;
}
