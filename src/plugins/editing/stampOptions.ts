// Checks a stamp's options. The stamp brush and the movable stamp share this.
import { readPoint } from "../../core/readPoint.js";
import { checkChoice, checkNumber, describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { snapshotOf } from "../../sources/heightmapSnapshot.js";
import { HeightmapSource } from "../../sources/heightmapSource.js";
import type { StampOptions } from "./editOptions.js";
import { STAMP_MODES } from "./modes.js";

export const STAMP_OPTIONS = ["heightmap", "center", "mode", "rotation", "hardness"];

export type StampPlacing = Required<Omit<StampOptions, "heightmap">>;

/** Checks and copies all the options but the heightmap. */
export function readStampPlacing(options: StampOptions): StampPlacing {
    const { mode = "add", rotation = 0, hardness = 0.8 } = options;
    checkChoice("mode", mode, STAMP_MODES);
    checkNumber("rotation", rotation, -1e6, 1e6);
    checkNumber("hardness", hardness, 0, 1);
    return { mode, rotation, hardness, center: readPoint("center", options.center) };
}

/** Checks the option `heightmap`, and returns a copy of it as it is now. */
export function readStampSource(heightmap: unknown): HeightmapSource {
    if (!(heightmap instanceof HeightmapSource))
        throw new TerrainError(`heightmap must be a HeightmapSource; got ${describe(heightmap)}.`);
    if (heightmap.options.offsets !== undefined)
        throw new TerrainError("A stamp changes heights alone, so its heightmap cannot have offsets.");
    if (heightmap.options.cellSize !== undefined)
        throw new TerrainError("A stamp is as fine as the terrain's cells: give cellSize to the terrain's source instead.");
    return snapshotOf(heightmap);
}
