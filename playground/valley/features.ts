// A valley on the built-in island. Every part of it can be dragged in the Inspector.
import { HeightmapSource, type FeatureOptions, type FeaturePoint, type TerrainSystem } from "../../src/index.js";

const BASIN = { samples: 65, width: 260, depth: 13 };

/** Turns x, z, x, z and so on into points that follow the ground. */
function pointsOf(...numbers: number[]): FeaturePoint[] {
    return Array.from({ length: numbers.length / 2 }, (_, index) => ({ x: numbers[2 * index], z: numbers[2 * index + 1] }));
}

/** A hollow with bays and headlands. The island's own valleys all drain, so a lake needs one. */
function createBasin(): HeightmapSource {
    const { samples, width, depth } = BASIN;
    const heights = new Float32Array(samples * samples);
    for (let row = 0; row < samples; row++) {
        for (let column = 0; column < samples; column++) {
            const x = (2 * column) / (samples - 1) - 1;
            const z = (2 * row) / (samples - 1) - 1;
            const bearing = Math.atan2(z, x);
            const rim = 0.8 + 0.1 * Math.sin(2 * bearing + 2.5) + 0.06 * Math.sin(3 * bearing) + 0.04 * Math.sin(5 * bearing + 1);
            const outwards = Math.min(Math.hypot(x, z) / rim, 1);
            heights[row * samples + column] = -depth * (1 - outwards ** 2) ** 2;
        }
    }
    return new HeightmapSource({ heights, columns: samples, rows: samples }, { width });
}

// prettier-ignore
const listFeatures = (): FeatureOptions[] => [
    { kind: "stamp", name: "Basin", heightmap: createBasin(), center: { x: -10, y: 0, z: 40 }, hardness: 1 },
    { kind: "site", name: "Village", points: pointsOf(112, -78, 160, -104, 204, -52, 212, 4, 166, 18, 122, -22), soil: "grass" },
    { kind: "lake", name: "Lake", center: { x: -10, z: 40 } },
    {
        kind: "river",
        name: "Brook",
        points: pointsOf(35, 415, 26, 370, 34, 325, 18, 280, 26, 232, 6, 190, 12, 145, -4, 90),
        width: 6,
    },
    {
        kind: "river",
        name: "River",
        points: pointsOf(15, 5, 48, -30, 58, -80, 74, -130, 72, -185, 98, -235, 136, -268, 150, -320, 190, -365),
        width: 10,
    },
    {
        kind: "road",
        name: "Mountain road",
        points: pointsOf(
            -70, -330, -62, -240, -20, -165, 40, -122, 100, -92, 150, -58, 180, -10, 183, 52, 142, 134, 106, 212, 102, 262,
            107, 304, 121, 317, 134, 302, 147, 258, 172, 222, 212, 198, 246, 176, 263, 181, 259, 199,
            234, 239, 217, 280, 211, 324, 208, 366, 220, 381, 234, 369, 252, 329, 279, 296, 305, 284,
        ),
        width: 7,
        maxGrade: 0.12,
    },
    { kind: "road", name: "Lane", points: pointsOf(150, -58, 128, -22, 104, 14, 78, 40), width: 6, soil: "dirt" },
];

export async function layValleyAsync(terrain: TerrainSystem): Promise<void> {
    for (const options of listFeatures()) await terrain.addFeatureAsync(options);
}
