// Nature's part of a save. The sky, the sea and the grass are plugins that save themselves.
import { checkOptionNames } from "../../core/optionNames.js";
import { checkChoice, checkNumber, checkSetting, describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { checkNatureOptions, PLUGIN_PARTS, SCATTERED_PARTS, type NatureTreeOptions, type PluginPart } from "./natureOptions.js";
import type { Site } from "./planLayers.js";
import type { LayerChanges } from "./plantedLayers.js";
import { SOIL_KINDS } from "./soilKinds.js";

export interface SavedPlanting {
    /** Without `mesh` and `lods`. */
    options: NatureTreeOptions;
    /** By the layer's name. */
    changes?: Record<string, LayerChanges>;
    /** The seeds of the layers of a user's model, which scatter saves. */
    ownSeeds?: number[];
}

export interface SavedNature {
    /** It is kept, and not measured again, so that no edit to the ground moves the woods. */
    site: Site;
    /** The ground has been regenerated since the site was measured. */
    isOutdated?: boolean;
    /** The parts that nature added, and so removes. */
    parts: PluginPart[];
    trees?: SavedPlanting;
    rocks?: SavedPlanting;
}

const MAX_HEIGHT = 1e12;

export function readSavedNature(data: unknown): SavedNature {
    checkOptionNames("The saved nature", data, ["site", "isOutdated", "parts", ...SCATTERED_PARTS]);
    const saved = data as SavedNature;
    const { site, parts } = saved;
    checkOptionNames("The saved nature's site", site, ["survey", "seaLevel", "preset", "soilKinds"]);
    checkOptionNames("The saved nature's survey", site.survey, ["floor", "summit", "hasSea"]);
    const { floor, summit } = site.survey;
    for (const [name, height] of Object.entries({ floor, summit, seaLevel: site.seaLevel ?? 0 }))
        checkNumber(`The saved nature's ${name}`, height, -MAX_HEIGHT, MAX_HEIGHT);
    checkSwitch("isOutdated", saved.isOutdated ?? false);
    checkSwitch("hasSea", site.survey.hasSea);
    checkChoice("preset", site.preset, ["default", "low"]);
    for (const entry of listOf("soilKinds", site.soilKinds))
        checkChoice("A saved soil's kind", listOf("entry for a soil", entry)[1], SOIL_KINDS);
    for (const part of listOf("parts", parts)) checkChoice("A part of the saved nature", part, PLUGIN_PARTS);
    for (const part of SCATTERED_PARTS) if (saved[part] !== undefined) checkPlanting(part, saved[part]);
    return { ...saved, site: { ...site, seaLevel: site.seaLevel ?? undefined } };
}

function checkPlanting(part: string, planting: SavedPlanting): void {
    checkOptionNames(`The saved ${part}`, planting, ["options", "changes", "ownSeeds"]);
    const { options, changes = {}, ownSeeds = [] } = planting;
    if (typeof options !== "object" || options?.mesh !== undefined)
        throw new TerrainError(`The saved ${part} must have options, with no mesh; got ${describe(options)}.`);
    checkNatureOptions({ [part]: options });
    listOf("ownSeeds", ownSeeds);
    checkOptionNames(`The changes to the saved ${part}`, changes, Object.keys(Object(changes)));
    for (const change of Object.values(changes)) {
        checkOptionNames(`A layer of the saved ${part}`, change, ["isVisible", "castShadows", "sway", "impostor", "isDisposed"]);
        for (const name of ["isVisible", "castShadows", "isDisposed"] as const) checkSwitch(name, change[name] ?? false);
    }
}

function checkSwitch(name: string, value: unknown): void {
    checkSetting(`The saved nature's ${name}`, { label: name, default: false }, value);
}

function listOf(name: string, value: unknown): unknown[] {
    if (Array.isArray(value)) return value;
    throw new TerrainError(`The saved nature's ${name} must be an array; got ${describe(value)}.`);
}
