// How scatter and grass keep to areas, and keep their distance from roads, sites and water.
import { checkChoice, describe } from "../settings.js";
import { checkAreaName, checkRange, type MarkConditions } from "../soil/rules.js";
import { TerrainError } from "../terrainError.js";
import type { Band } from "./placement.js";

const OBSTACLES = ["road", "site", "water"] as const;
export type Obstacle = (typeof OBSTACLES)[number];

export interface MarkOptions extends MarkConditions {
    /** The features to keep off. Default: all three, less one whose distance has a finite negative end. */
    avoid?: readonly Obstacle[];
}

/** Checked options, as plain data. */
export interface MarkRule {
    area: string | undefined;
    /** Each is undefined if it was not given. */
    road: Band | undefined;
    water: Band | undefined;
    avoid: readonly Obstacle[];
    /** Metres that an object's foot keeps from a road or a site. Grass has none, and so also grows under bridges. */
    clearance?: number;
}

export function checkMarkOptions(
    title: string,
    options: MarkOptions & { blend?: { roadDistance?: number; waterDistance?: number } },
): MarkRule {
    const [road, water] = (["roadDistance", "waterDistance"] as const).map((name) => {
        const blend = options.blend?.[name] ?? 0;
        if (!(Number.isFinite(blend) && blend >= 0))
            throw new TerrainError(`${title}: blend.${name} must be a number from 0; got ${describe(blend)}.`);
        return options[name] === undefined ? undefined : { range: checkRange(title, name, options[name]), blend };
    });
    const bands = { road, water, site: undefined };
    const { avoid = OBSTACLES.filter((name) => !bands[name]?.range.some((end) => end < 0 && end > -Infinity)) } = options;
    if (!Array.isArray(avoid)) throw new TerrainError(`${title}: avoid must be an array; got ${describe(avoid)}.`);
    for (const name of avoid) checkChoice(`${title}: each of avoid`, name, OBSTACLES);
    return { area: checkAreaName(title, options.area), road, water, avoid: [...avoid] };
}
