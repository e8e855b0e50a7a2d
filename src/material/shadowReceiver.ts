import type { IShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import type { BakedShadow } from "./bakedShadow.js";

/** The part of a `TerrainShadowGenerator` that a material reads. */
export interface SunShadows {
    readonly isExponential: boolean;
    /** @internal The light's direction, as a unit vector. */
    readonly _direction: Vector3;
    /** @internal The shadow map of the static casters, if there are any. */
    readonly _staticMeshes: object | undefined;
    /** @internal */
    _staticShadowOver(mesh: AbstractMesh): BakedShadow | undefined;
    /** @internal */
    _bindLookup(effect: Effect, staticShadow: BakedShadow | undefined, chunk?: ChunkData): void;
    /** @internal Whether a shadow from the cascades can fall in a box of the world in this frame. */
    _cascadesReach(box: { minimumWorld: Vector3; maximumWorld: Vector3 }): boolean;
}

/** The sun is looked for among this many of a mesh's lights. */
const MAX_LIGHTS = 16;
const SUN_DEFINES = Array.from({ length: MAX_LIGHTS }, (_, index) => `TERRAIN_SUN${index}`);
const STOCK_DEFINES = Array.from({ length: MAX_LIGHTS }, (_, index) => [
    `SHADOW${index}`,
    `SHADOWCSM${index}`,
    `SHADOWPCF${index}`,
]);
export const RECEIVER_DEFINES = [
    "TERRAIN_SUN",
    "TERRAIN_CASCADES",
    "TERRAIN_TWO_READS",
    "TERRAIN_MESH_MAP",
    "TERRAIN_SWEEP",
    "TERRAIN_GROUND_MAP",
    ...SUN_DEFINES,
];

function isSunShadows(generator: IShadowGenerator | null): boolean {
    return generator !== null && "_bindLookup" in generator;
}

/** The index, among a mesh's lights, of the first that has one of our generators and casts on it; or -1. */
export function sunIndexOf(mesh: AbstractMesh): number {
    if (!mesh.receiveShadows || !mesh.getScene().shadowsEnabled) return -1;
    const lights = mesh.lightSources;
    for (let index = 0; index < Math.min(lights.length, MAX_LIGHTS); index++) {
        if (lights[index].shadowEnabled && isSunShadows(lights[index].getShadowGenerator())) return index;
    }
    return -1;
}

export function generatorFor(mesh: AbstractMesh): SunShadows | undefined {
    const index = sunIndexOf(mesh);
    return index < 0 ? undefined : (mesh.lightSources[index].getShadowGenerator() as IShadowGenerator & SunShadows);
}

/**
 * Switches on the parts of the lookup that a mesh needs, and switches off Babylon's own shadow of the same light. The short lookup
 * leaves out the cascades, and reads a sweep twice at most.
 */
export function setReceiverDefines(
    defines: MaterialDefines,
    mesh: AbstractMesh,
    baked: BakedShadow["kind"] | undefined,
    isShort = false,
): void {
    const sun = sunIndexOf(mesh);
    const generator = generatorFor(mesh);
    const hasCascades = generator?.isExponential ?? false;
    setDefine(defines, "TERRAIN_SUN", sun >= 0);
    setDefine(defines, "TERRAIN_CASCADES", hasCascades && !isShort);
    setDefine(defines, "TERRAIN_TWO_READS", isShort);
    setDefine(defines, "TERRAIN_MESH_MAP", hasCascades && generator!._staticMeshes !== undefined);
    setDefine(defines, "TERRAIN_SWEEP", sun >= 0 && baked === "sweep");
    setDefine(defines, "TERRAIN_GROUND_MAP", sun >= 0 && baked === "map");
    for (let index = 0; index < MAX_LIGHTS; index++) setDefine(defines, SUN_DEFINES[index], index === sun);
    for (let index = 0; hasCascades && index < 3; index++) setDefine(defines, STOCK_DEFINES[sun][index], false);
    // Babylon's shadow functions switch off WGSL's uniformity analysis for the whole shader, so they go unless a light needs them.
    if (hasCascades && !hasStockShadow(defines, mesh)) setDefine(defines, "SHADOWS", false);
}

function hasStockShadow(defines: MaterialDefines, mesh: AbstractMesh): boolean {
    for (let index = 0; index < mesh.lightSources.length; index++) {
        if (defines[STOCK_DEFINES[index]?.[0] ?? `SHADOW${index}`]) return true;
    }
    return false;
}

export function setDefine(defines: MaterialDefines, name: string, value: boolean): void {
    if ((defines[name] ?? false) === value) return;
    const isNew = defines[name] === undefined;
    defines[name] = value;
    if (isNew) defines.rebuild();
    defines.markAsUnprocessed();
}
