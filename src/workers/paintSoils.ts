import type { AtlasLayout } from "../core/soil/atlasLayout.js";
import { buildAtlasTile, type AtlasTile, type SoilTexels } from "../core/soil/atlasTile.js";
import type { BuiltInSoilName } from "../core/soil/builtIn/catalog.js";
import { paintGrain } from "../core/soil/builtIn/grain.js";
import { paintSoil, type PaintedSoil } from "../core/soil/builtIn/paintSoil.js";
import { enlarged } from "../core/soil/soilImages.js";
import { moved } from "./messages.js";

const LARGEST_PAINTING = 1024;

/** The grain is made from the rock, which is kept for a thread that goes on to build the rock's tile. */
let lastRock: PaintedSoil | undefined;

export function paintAtSize(name: BuiltInSoilName, size: number): SoilTexels {
    if (size <= LARGEST_PAINTING) return paintSoil(name, size);
    const { albedoHeight, normalRoughness } = paintSoil(name, LARGEST_PAINTING);
    return { albedoHeight: enlarged(albedoHeight, size), normalRoughness: enlarged(normalRoughness, size) };
}

/** The jobs of an atlas that needs no image decoder. */
export const paintingApi = {
    buildTile({ builtIn }: { builtIn: BuiltInSoilName }, layout: AtlasLayout, withRoughness: boolean): AtlasTile {
        const isPainted = builtIn === "rock" && lastRock?.size === layout.tileSize;
        return moved(buildAtlasTile(isPainted ? lastRock! : paintAtSize(builtIn, layout.tileSize), layout, withRoughness));
    },

    paintGrain(size: number): Uint8Array {
        lastRock = paintSoil("rock", size);
        return moved(paintGrain(lastRock));
    },
};
