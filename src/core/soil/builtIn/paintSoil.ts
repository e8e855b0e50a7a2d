import { TerrainError } from "../../terrainError.js";
import { Canvas } from "./canvas.js";
import { BUILT_IN_SOILS, type BuiltInSoilName } from "./catalog.js";
import { decodeByte } from "./color.js";
import { paintSand, paintSnow } from "./drifts.js";
import { paintDirt, paintGravel } from "./earths.js";
import { encodeAlbedo, encodeHeight, encodeNormals } from "./encode.js";
import { recycleFields, resize } from "./field.js";
import { paintDryGrass, paintGrass } from "./grasses.js";
import { paintCliff, paintRock } from "./rocks.js";
import { paintingSize } from "./size.js";

/** Two RGBA textures of `size` texels a side that tile on both axes. */
export interface PaintedSoil {
    size: number;
    /** sRGB albedo, and in alpha the height that decides which soil shows where two blend. */
    albedoHeight: Uint8Array;
    /**
     * The normal, stored as 128 + 127 n. Red is the negated slope along the columns, and green along the rows. Alpha is
     * roughness.
     */
    normalRoughness: Uint8Array;
}

interface Recipe {
    paint: (canvas: Canvas) => void;
    seed: number;
    /** The share of the painted slope that reaches the normals. Blades let light through, so grass takes little. */
    relief: number;
    roughness: number;
}

const RECIPES: Record<BuiltInSoilName, Recipe> = {
    grass: { paint: paintGrass, seed: 1, relief: 0.4, roughness: 0.8 },
    "dry grass": { paint: paintDryGrass, seed: 2, relief: 0.4, roughness: 0.88 },
    rock: { paint: paintRock, seed: 3, relief: 0.8, roughness: 0.82 },
    cliff: { paint: paintCliff, seed: 4, relief: 0.8, roughness: 0.85 },
    sand: { paint: paintSand, seed: 5, relief: 1, roughness: 0.9 },
    dirt: { paint: paintDirt, seed: 6, relief: 0.8, roughness: 0.93 },
    gravel: { paint: paintGravel, seed: 7, relief: 0.65, roughness: 0.8 },
    snow: { paint: paintSnow, seed: 8, relief: 0.8, roughness: 0.6 },
};

/** Paints a built-in soil, the same each time. `size` is a power of two from 32 to 1024. */
export function paintSoil(name: BuiltInSoilName, size: number): PaintedSoil {
    if (!Object.hasOwn(RECIPES, name)) {
        throw new TerrainError(`There is no built-in soil "${name}". Choose from: ${Object.keys(RECIPES).join(", ")}.`);
    }
    const { paint, seed, relief, roughness } = RECIPES[name];
    recycleFields();
    const canvas = new Canvas(paintingSize(size), seed);
    paint(canvas);
    const albedoHeight = new Uint8Array(size * size * 4);
    const channels = canvas.channels.map((channel) => resize(channel, size));
    encodeAlbedo(channels, BUILT_IN_SOILS[name].color.map(decodeByte), albedoHeight);
    const height = resize(canvas.height, size);
    encodeHeight(height, albedoHeight);
    return { size, albedoHeight, normalRoughness: encodeNormals(height, relief, roughness, albedoHeight) };
}
