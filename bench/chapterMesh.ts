import type { RawMesh } from "../src/core/mesh/meshData.js";
import { ridgedHeights } from "./ridged.js";

const WIDTH = 3162;
const RELIEF = 600;
/** Metres, along each of x and z. */
const PUSH = 22;
/** Metres of height from one ledge to the next. */
const LEDGE = 350;

/**
 * A mesh like the one in Pintér's GPU Pro 2 chapter: 10 km² of mountains, pushed sideways in bands so that about 4% of the area
 * faces down. A side of 549 vertices gives 600,608 triangles.
 */
export function chapterMesh(side = 549): RawMesh {
    const heights = ridgedHeights(side, WIDTH, 1);
    const low = heights.reduce((a, b) => Math.min(a, b));
    const high = heights.reduce((a, b) => Math.max(a, b));
    const positions = new Float32Array(side * side * 3);
    for (let at = 0; at < heights.length; at++) {
        const x = ((at % side) / (side - 1) - 0.5) * WIDTH;
        const z = (Math.floor(at / side) / (side - 1) - 0.5) * WIDTH;
        const y = ((heights[at] - low) / (high - low)) * RELIEF;
        const phase = (2 * Math.PI * y) / LEDGE;
        // Ledges belong to the upper slopes, and leave the valleys alone.
        const push = PUSH * Math.min(y / 200, 1);
        positions[at * 3] = x + push * Math.sin(phase + z / 310);
        positions[at * 3 + 1] = y;
        positions[at * 3 + 2] = z + push * Math.sin(phase + x / 270 + 2);
    }
    const indices = new Uint32Array((side - 1) ** 2 * 6);
    for (let row = 0, at = 0; row < side - 1; row++) {
        for (let column = 0; column < side - 1; column++) {
            const corner = row * side + column;
            indices.set([corner, corner + 1, corner + side, corner + 1, corner + side + 1, corner + side], at);
            at += 6;
        }
    }
    return { name: "chapter", positions, indices, isDoubleSided: false };
}
