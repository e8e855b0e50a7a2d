import type { Defines } from "./preprocessor.js";

/** Something that a shader can do without. */
export interface DroppableInput {
    /** As a message names it. */
    readonly label: string;
    /** Matches the defines that switch it on. */
    readonly defines: RegExp;
    /** A define to set in their place. */
    readonly standIn?: string;
}

const input = (label: string, names: string, standIn?: string): DroppableInput => ({
    label,
    defines: new RegExp(`^(${names})$`),
    standIn,
});

/** It has no label, since the picture is the same without it, and so there is nothing to report. */
const NEAR_CACHE = input("", "TERRAIN_CACHE|TERRAIN_CACHE_ONLY");
const MIP_LOOKUP = input('the lookup texture of mipMethod "lookup"', "ATLAS_MIP_LOOKUP", "ATLAS_MIP_COMPUTED");
const STATIC_CASTERS = input("the distant shadows of static casters", "TERRAIN_MESH_MAP");
const STATIC_SHADOW = input("the terrain's static shadow", "TERRAIN_SWEEP|TERRAIN_GROUND_MAP");
const CASCADES = input("the sun's cascades", "TERRAIN_CASCADES|TERRAIN_MESH_MAP");
const GRAIN = input("the ground's crags and mottling", "TERRAIN_GRAIN");
const CANOPY = input("the far shadows and colour of woods", "TERRAIN_CANOPY|TERRAIN_CANOPY_SHADE");
const INLAND_WATER = input("the colour of lakes and rivers", "TERRAIN_INLAND_LEVEL");
const SKY = input("the ground's ambient occlusion", "TERRAIN_SKY");
const SOILS = input("the soils' textures", "ATLAS|ATLAS_COLUMNS|TERRAIN_SOIL_PAGE|TERRAIN_SOIL_VERTICES");

/**
 * From the least important to the most. `lightNames` are those of the mesh's lights, of which the later give way first.
 * A material of the host's gives up all that the terrain added to it before anything of its own.
 */
export function droppableInputs(defines: Defines, lightNames: readonly string[], isTerrain: boolean): DroppableInput[] {
    const lights = lightNames.map((name, index) => ({ name: `the light "${name}"`, index })).reverse();
    const suns = lights.filter(({ index }) => defines.has(`TERRAIN_SUN${index}`));
    const lamps = lights.filter((light) => !suns.includes(light));
    const shadowOf = ({ name, index }: (typeof lights)[number]): DroppableInput =>
        input(`the shadow of ${name}`, `SHADOW[A-Z_]*${index}`);

    const lampTextures = [
        ...lamps.map(shadowOf),
        ...lamps.map(({ name, index }) => input(`the texture of ${name}`, `[A-Z]+(LIGHT|EMISSION)TEXTURE${index}`)),
    ];
    const sunShadows = [STATIC_SHADOW, CASCADES, ...suns.map(shadowOf)];
    // Area lights and clustered lights cannot shine without their textures.
    const wholeLamps = lamps.map(({ name, index }) => input(name, `(AREA|CLUST)?LIGHT${index}`));
    if (!isTerrain) return [CANOPY, INLAND_WATER, STATIC_CASTERS, ...sunShadows, ...lampTextures, ...wholeLamps];
    return [
        NEAR_CACHE,
        MIP_LOOKUP,
        CANOPY,
        STATIC_CASTERS,
        ...lampTextures,
        GRAIN,
        SKY,
        INLAND_WATER,
        ...sunShadows,
        ...wholeLamps,
        SOILS,
    ];
}

export function without(defines: Defines, inputs: readonly DroppableInput[]): Defines {
    const kept = new Map(defines);
    for (const { defines: names, standIn } of inputs) {
        const matching = [...kept.keys()].filter((name) => names.test(name));
        for (const name of matching) kept.delete(name);
        if (standIn && matching.length > 0) kept.set(standIn, "");
    }
    // Area lights share two textures, which Babylon declares under this name, and so go with the last of them.
    if (![...kept.keys()].some((name) => /^AREALIGHT\d/.test(name))) kept.delete("AREALIGHTUSED");
    return kept;
}

/** The least important inputs that must go for `fits` to hold, or undefined if it would not hold without any of them. */
export function chooseDrops(
    defines: Defines,
    inputs: readonly DroppableInput[],
    fits: (defines: Defines) => boolean,
): DroppableInput[] | undefined {
    const names = [...defines.keys()];
    let dropped = inputs.filter((candidate) => names.some((name) => candidate.defines.test(name)));
    if (!fits(without(defines, dropped))) return undefined;
    // Starting with none, each is given back if there is room for it, the most important first.
    for (const candidate of [...dropped].reverse()) {
        const others = dropped.filter((other) => other !== candidate);
        if (fits(without(defines, others))) dropped = others;
    }
    return dropped;
}
