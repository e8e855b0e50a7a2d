import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Triple } from "../../core/exactSurface.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { WaterBodies } from "./waterBodies.js";
import type { TerrainWater } from "./terrainWater.js";
import { createWaterSample } from "./waterBody.js";
import { waterByTerrain } from "./waterByTerrain.js";

/** What `getWaterAtCoordinates` returns. */
export interface WaterAtPlace {
    /** The world height of the surface, without its waves. */
    level: number;
    /** Metres down to the ground. It is `Infinity` over a hole, and beyond the terrain's edge. */
    depth: number;
    /** The current, in metres a second. The sea has none. */
    flow: Vector3;
}

/** A river has become part of the sea where it is less than this many metres above it. */
export const ESTUARY_HEIGHT = 0.25;
/** Cells along the side of the squares by which bodies are found. */
const CELLS_PER_SQUARE = 32;

/** A terrain's lakes, rivers and sea, without waves. It answers from the exact ground, whether or not any water is drawn. */
export class StillWater {
    public readonly bodies: WaterBodies;
    /** What `addWaterAsync` has added. */
    public water: TerrainWater | undefined;
    /** What the last `find` found, in the world. The depth is NaN where the ground is not exact. */
    public readonly found = { level: 0.5, depth: 0.5, isInland: false };
    private readonly _point: Triple = new Float64Array(3);
    private readonly _sample = createWaterSample();

    public constructor(private readonly _context: TerrainContext) {
        const { x, z } = _context.ground.cellSize ?? { x: 1, z: 1 };
        this.bodies = new WaterBodies(CELLS_PER_SQUARE * Math.max(x, z, 1));
    }

    /** The sea's level in the world. It is -Infinity without a sea. */
    public get seaLevel(): number {
        return this.water?.sea ? this.water.seaLevel : -Infinity;
    }

    public waterAt(x: number, z: number): WaterAtPlace | undefined {
        if (!this.water && this.bodies.all.size === 0) return undefined;
        const { space } = this._context.shading;
        space.refreshUpright();
        this.find(x, z);
        const { level, depth, isInland } = this.found;
        if (!(depth > 0)) return undefined;
        if (!isInland) return { level, depth, flow: Vector3.Zero() };
        const share = Math.min((level - this.seaLevel) / ESTUARY_HEIGHT, 1);
        const flow = new Vector3(share * this._sample.flowX, 0, share * this._sample.flowZ);
        return { level, depth, flow: Vector3.TransformNormalToRef(flow, space.rotation, flow) };
    }

    public find(x: number, z: number): void {
        const { surface } = this._context.ground;
        const { space } = this._context.shading;
        const { m } = space.toWorld;
        const { _point: point, _sample: sample, found, seaLevel } = this;
        point[0] = x;
        point[1] = 0;
        point[2] = z;
        space.toLocalPoint(point);
        const inlandLevel = this.bodies.sample(point[0], point[2], sample) ? sample.level * m[5] + m[13] : -Infinity;
        surface.readHeight(point);
        const isBottomless = Number.isNaN(point[1]) && Number.isFinite(x + z) && surface.isExactAt(point[0], point[2]);
        // Only the sea goes on where there is no ground.
        found.isInland = inlandLevel > seaLevel && !isBottomless;
        found.level = found.isInland ? inlandLevel : seaLevel;
        found.depth = found.level - (isBottomless ? -Infinity : point[1] * m[5] + m[13]);
    }
}

export function stillWaterOf(context: TerrainContext): StillWater {
    const { node, lifetime } = context;
    if (!waterByTerrain.has(node)) {
        waterByTerrain.set(node, new StillWater(context));
        lifetime.addEventListener("abort", () => waterByTerrain.delete(node));
    }
    return waterByTerrain.get(node)!;
}
