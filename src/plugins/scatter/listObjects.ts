import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { areaOfDisc } from "../../core/localAreas.js";
import { boxOver, RECORD, within, type PlacementRule } from "../../core/scatter/placement.js";
import { withMarks } from "../../core/scatter/withMarks.js";
import { checkPositive } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { Model } from "./model.js";
import { setClearance } from "./modelShape.js";
import type { LayerHost, ScatteredObject } from "./scatterLayer.js";
import { MAX_IN_RANGE, refuse } from "./scatterOptions.js";

/** Places the objects within a radius of a world point, and lists them nearest first. */
export async function listObjectsAsync(
    rule: PlacementRule,
    model: Model,
    { space, ground, soils }: LayerHost,
    center: { x: number; z: number },
    radius: number,
    signal: AbortSignal,
): Promise<ScatteredObject[]> {
    const { x: centerX, z: centerZ } = center;
    if (!Number.isFinite(centerX + centerZ)) refuse("center", "a point with a finite x and z", center);
    checkPositive("radius", radius);
    signal.throwIfAborted();
    space.refreshUpright();
    const world = space.toWorld.clone();
    const { minX, maxX, minZ, maxZ } = areaOfDisc({ x: centerX, z: centerZ }, radius, world.m);
    const square = { x: minX, z: minZ, width: maxX - minX, depth: maxZ - minZ };
    // Positions are 32-bit floats relative to the area's corner, so clip the area to the terrain to keep them precise.
    const area = ground.area ? within(square, boxOver(ground.area)) : square;
    if (area.width <= 0 || area.depth <= 0) return [];
    if (area.width * area.depth * rule.density > MAX_IN_RANGE) {
        throw new TerrainError(`Scatter: a radius of ${radius} could hold over ${MAX_IN_RANGE} objects: ask for a smaller one.`);
    }
    setClearance(rule, model);
    const request = withMarks({ rule, area, tier: 0, isTop: true }, soils.marks);
    const { records } = await ground.placeAsync(request, signal).catch((error: unknown) => {
        throw TerrainError.From(error, "Objects could not be scattered");
    });
    const objects = Array.from({ length: records.length / RECORD.size }, (_, index) => {
        const record = records.subarray(index * RECORD.size);
        const axis = (row: number): number[] => [...record.subarray(RECORD.axes + 3 * row, RECORD.axes + 3 * row + 3), 0];
        const foot = Vector3.FromArray(record, RECORD.position).addInPlaceFromFloats(area.x, 0, area.z);
        const object = {
            position: Vector3.TransformCoordinates(foot, world),
            rotation: new Quaternion(),
            scaling: new Vector3(),
        };
        Matrix.FromArray([...axis(0), ...axis(1), ...axis(2), 0, 0, 0, 1])
            .multiply(world)
            .decompose(object.scaling, object.rotation);
        return { object, distance: Math.hypot(object.position.x - centerX, object.position.z - centerZ) };
    });
    return objects
        .filter(({ distance }) => distance <= radius)
        .sort((a, b) => a.distance - b.distance)
        .map(({ object }) => object);
}
