// The ground and the features that the suite `features` measures.
import {
    HeightmapSource,
    ProceduralSource,
    TerrainSystem,
    type FeatureOptions,
    type FeaturePoint,
    type RoadOptions,
} from "../src/index.js";
import { loadMapAsync } from "./maps.js";
import { PIXEL_ERROR, type Stage } from "./stage.js";

export type GroundName = "hills" | "mountains" | "island";

export const ROAD_WIDTH = 8;
export const ROAD_Z = -500;
/** A road has this many points. With its bends, it is a little over 2 km long. */
const ROAD_POINTS = 21;

/**
 * Each is 10 km². The mountains are the usual ridged map, through which the road cuts 140 m deep, so that moving one point changes
 * its whole profile. The hills are that map at an eighth of its height, and the island is the default generated world.
 */
export async function createGroundAsync(name: GroundName, { scene }: Stage): Promise<TerrainSystem> {
    const source = name === "island" ? new ProceduralSource() : await ridgedSourceAsync(name === "hills" ? 1 / 8 : 1);
    return TerrainSystem.CreateAsync("terrain", { source, pixelError: PIXEL_ERROR, soilTextureSize: 64 }, scene);
}

async function ridgedSourceAsync(scale: number): Promise<HeightmapSource> {
    const { heights, samples, width } = await loadMapAsync("ridged");
    return new HeightmapSource({ heights: heights.map((height) => scale * height), columns: samples, rows: samples }, { width });
}

/** A winding road along x. Its middle point is at x = 0, and is moved sideways by `shift` metres. */
export function roadAlong(z: number, shift = 0): RoadOptions {
    const points = Array.from({ length: ROAD_POINTS }, (_, index) => {
        const x = (index - (ROAD_POINTS - 1) / 2) * 100;
        return { x, z: z + 20 * Math.sin(x / 70) + (x === 0 ? shift : 0) };
    });
    return { kind: "road", points, width: ROAD_WIDTH, maxGrade: 0.1, soil: "gravel" };
}

/** A thousand small features of all kinds, on the other half of the ground from the dragged road. */
export function featuresElsewhere(): FeatureOptions[] {
    const heights = Float32Array.from({ length: 81 }, (_, at) => 5 - Math.hypot((at % 9) - 4, Math.floor(at / 9) - 4));
    const heightmap = new HeightmapSource({ heights, columns: 9, rows: 9 }, { width: 30 });
    return Array.from({ length: 1000 }, (_, index) => {
        const x = (index % 40) * 70 - 1400;
        const z = Math.floor(index / 40) * 55 + 100;
        const points: FeaturePoint[] = [
            { x, z },
            { x: x + 30, z },
            { x: x + 30, z: z + 25 },
        ];
        const kinds: FeatureOptions[] = [
            { kind: "road", points },
            { kind: "site", points },
            { kind: "river", points },
            { kind: "lake", center: { x, z }, radius: 25 },
            { kind: "stamp", heightmap, center: { x, y: 0, z } },
            { kind: "area", name: "field", points },
        ];
        return kinds[index % kinds.length];
    });
}
