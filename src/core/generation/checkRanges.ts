import { checkOptionNames } from "../optionNames.js";
import { describe } from "../settings.js";
import { TerrainError } from "../terrainError.js";

/** The least and the greatest value that each setting may take. */
export type Ranges<Settings> = Record<keyof Settings, readonly [number, number]>;

/** Throws unless `settings` is an object whose keys all have a range, and whose values are undefined or within it. */
export function checkRanges<Settings extends object>(
    settings: Settings,
    ranges: Ranges<Settings>,
    owner: string,
    what: string,
): void {
    if (typeof settings !== "object" || settings === null || Array.isArray(settings)) {
        throw new TerrainError(`The ${what}s must be an object, but got ${describe(settings)}.`);
    }
    checkOptionNames(owner, settings, Object.keys(ranges));
    for (const [name, [least, greatest]] of Object.entries<readonly [number, number]>(ranges)) {
        const value = settings[name as keyof Settings];
        if (value !== undefined && !(typeof value === "number" && value >= least && value <= greatest)) {
            throw new TerrainError(
                `The ${what} "${name}" must be a number from ${least} to ${greatest}, but got ${describe(value)}.`,
            );
        }
    }
}
