import { copyData } from "./core/copyData.js";
import { TerrainError } from "./core/terrainError.js";
import { DEFAULT_SOILS } from "./material/soils.js";
import type { RuntimeOptions } from "./terrainParts.js";

/** The options as they are now. Loading reads some of them later, and so does every save. A source copies its own. */
export function takeInputs<Options extends RuntimeOptions>(options: Options): Options {
    const { soils, rules, splat, workersUrl } = options;
    try {
        return {
            ...options,
            ...copyData({ rules, splat }),
            // The default soils are known by their identity.
            soils: soils === DEFAULT_SOILS ? soils : copyData(soils),
            workersUrl: workersUrl instanceof URL ? workersUrl.href : workersUrl,
        };
    } catch (error) {
        throw TerrainError.From(error, "soils, rules and splat must be plain data");
    }
}
