// The page's address holds what has been changed, so that it can be shared. Each value is JSON, checked by the setter it goes to.
import { checkNumber, type Setting } from "../src/core/settings.js";
import type { TerrainSystem } from "../src/index.js";
import { SHADOW_SETTINGS, TERRAIN_SETTINGS } from "../src/core/terrainSettings.js";

/** Stands for an open end of a rule's range, which JSON cannot write. */
const FAR = 1e9;

export interface Tweak {
    /** Default: what `get` gives when the link is made. */
    initial?: unknown;
    get(): unknown;
    set(value: never): unknown;
}

const property = (target: object, name: string): Tweak => ({
    get: () => (target as Record<string, unknown>)[name],
    set: (value) => Object.assign(target, { [name]: value }),
});

/** A link may ask only for what the slider offers, so that a stranger's cannot lift the budgets. */
function settingOf(target: object, name: string, setting: Setting): Tweak {
    return {
        ...property(target, name),
        initial: setting.default,
        set(value) {
            if ("slider" in setting) checkNumber(name, value, setting.slider[0], setting.slider[1]);
            Object.assign(target, { [name]: value });
        },
    };
}

/** Lists what the panel and the Inspector can change on the terrain itself, except for edits and scatter. */
export function tweaksOf(terrain: TerrainSystem): Record<string, Tweak> {
    const { shadows, atlas } = terrain;
    const tweaks: Record<string, Tweak> = {};
    for (const [name, setting] of Object.entries<Setting>(TERRAIN_SETTINGS)) tweaks[name] = settingOf(terrain, name, setting);
    for (const [name, setting] of shadows ? Object.entries<Setting>(SHADOW_SETTINGS) : [])
        tweaks[`shadows.${name}`] = settingOf(shadows!, name, setting);
    for (const soil of atlas.soils)
        tweaks[`tileSize.${soil.name}`] = { get: () => soil.tileSize, set: (metres) => atlas.setTileSize(soil.name, metres) };
    if (terrain.generator) {
        tweaks.seed = { get: () => terrain.generator!.seed, set: (seed) => terrain.regenerateAsync({ seed }) };
        tweaks.params = { get: () => terrain.generator!.params, set: (params) => terrain.regenerateAsync({ params }) };
    }
    tweaks.lighting = { get: () => terrain.lighting, set: (lighting) => terrain.setLightingAsync(lighting) };
    tweaks.rules = { ...property(terrain, "rules"), get: () => (terrain.hasDefaultRules ? undefined : terrain.rules) };
    return tweaks;
}

function textOf(value: unknown): string | undefined {
    return JSON.stringify(value, (_, part: unknown) => (part === Infinity ? FAR : part === -Infinity ? -FAR : part));
}

/** The shareable link of one world. It holds the values that have changed since it was created. */
export class Link {
    private readonly _initial: Map<string, string | undefined>;

    public constructor(
        private readonly _world: string,
        private readonly _tweaks: Record<string, Tweak>,
    ) {
        this._initial = new Map(Object.entries(_tweaks).map(([name, tweak]) => [name, textOf(tweak.initial ?? tweak.get())]));
    }

    /** Resolves to a sentence for each value that was refused. */
    public async applyAsync(values: URLSearchParams): Promise<string[]> {
        const faults: string[] = [];
        for (const [name, tweak] of Object.entries(this._tweaks)) {
            try {
                if (values.has(name)) await tweak.set(JSON.parse(values.get(name)!) as never);
            } catch (error) {
                faults.push(`The link's ${name} was ignored: ${(error as Error).message}`);
            }
        }
        return faults;
    }

    public get values(): URLSearchParams {
        const values = new URLSearchParams({ world: this._world });
        for (const [name, tweak] of Object.entries(this._tweaks)) {
            const text = textOf(tweak.get());
            if (text !== undefined && text !== this._initial.get(name)) values.set(name, text);
        }
        return values;
    }
}
