// A valley on the built-in island. Every part of it can be dragged in the Inspector.
import { HeightmapSource, type FeatureOptions, type FeaturePoint, type TerrainSystem } from "../../src/index.js";

const BASIN = { samples: 65, width: 320, depth: 12 };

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
            const rim =
                0.72 + 0.15 * Math.sin(2 * bearing + 2.5) + 0.09 * Math.sin(3 * bearing) + 0.05 * Math.sin(5 * bearing + 1);
            const outwards = Math.min(Math.hypot(x, z) / rim, 1);
            heights[row * samples + column] = -depth * (1 - outwards ** 2) ** 2;
        }
    }
    return new HeightmapSource({ heights, columns: samples, rows: samples }, { width });
}

// prettier-ignore
const listFeatures = (): FeatureOptions[] => [
    { kind: "stamp", name: "Basin", heightmap: createBasin(), center: { x: -20, y: 0, z: 30 }, hardness: 1 },
    { kind: "site", name: "Village", points: pointsOf(112, -78, 160, -104, 204, -52, 212, 4, 166, 18, 122, -22), soil: "grass" },
    { kind: "lake", name: "Tarn", center: { x: 35, z: 410 } },
    { kind: "lake", name: "Lake", center: { x: -20, z: 30 } },
    {
        kind: "river",
        name: "Brook",
        points: pointsOf(28, 370, 28, 325, 26, 280, 28, 232, 6, 190, 10, 145, -12, 105, -16, 60),
        width: 6,
    },
    {
        kind: "river",
        name: "River",
        points: pointsOf(5, 5, 44, -32, 58, -80, 74, -130, 72, -185, 98, -235, 136, -268, 150, -320, 188, -368, 215, -440),
        width: 10,
    },
    {
        kind: "road",
        name: "Mountain road",
        points: pointsOf(
            -70, -330, -62, -240, -20, -165, 40, -122, 100, -92, 150, -58, 180, -10, 186, 46, 147, 134, 110, 205, 103, 262,
            99, 314, 113, 327, 126, 312, 139, 263, 164, 222, 193, 201,
            228, 184, 244, 190, 240, 208, 211, 231, 194, 262, 188, 319,
            179, 374, 191, 390, 204, 378, 207, 325, 232, 274, 274, 236,
        ),
        width: 7,
        maxGrade: 0.12,
    },
    { kind: "road", name: "Lane", points: pointsOf(150, -58, 128, -22, 104, 14, 78, 40), width: 6, soil: "dirt" },
];

export async function layValleyAsync(terrain: TerrainSystem): Promise<void> {
    for (const options of listFeatures()) await terrain.addFeatureAsync(options);
}
