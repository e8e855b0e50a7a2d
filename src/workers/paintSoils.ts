import type { AtlasLayout } from "../core/soil/atlasLayout.js";
import { buildAtlasTile, type AtlasTile } from "../core/soil/atlasTile.js";
import type { BuiltInSoilName } from "../core/soil/builtIn/catalog.js";
import { paintGrain } from "../core/soil/builtIn/grain.js";
import { paintSoil, type PaintedSoil } from "../core/soil/builtIn/paintSoil.js";
import { moved } from "./messages.js";

/** The grain is made from the rock, which is kept for a thread that goes on to build the rock's tile. */
let lastRock: PaintedSoil | undefined;

/** The jobs of an atlas that needs no image decoder, and no soil enlarged. */
export const paintingApi = {
    buildTile({ builtIn }: { builtIn: BuiltInSoilName }, layout: AtlasLayout, withRoughness: boolean): AtlasTile {
        const isPainted = builtIn === "rock" && lastRock?.size === layout.tileSize;
        return moved(buildAtlasTile(isPainted ? lastRock! : paintSoil(builtIn, layout.tileSize), layout, withRoughness));
    },

    paintGrain(size: number): Uint8Array {
        lastRock = paintSoil("rock", size);
        return moved(paintGrain(lastRock));
    },
};
