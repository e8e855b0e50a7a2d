import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { copyData } from "../core/copyData.js";
import type { Paint } from "../core/edit/dabs.js";
import type { Ground } from "../core/ground/ground.js";
import { defaultRulesFor } from "../core/soil/defaultRules.js";
import type { TerrainMarks } from "../core/scatter/terrainMarks.js";
import type { LayerReaders } from "../core/soil/layerReaders.js";
import { checkRules, type SoilRule } from "../core/soil/rules.js";
import type { MapImage, SoilLook, SoilMap, SoilPlan } from "../core/soil/soilPlan.js";
import { TerrainError } from "../core/terrainError.js";
import type { TerrainSettings } from "../core/terrainSettings.js";
import type { WorkerOptions } from "../workers/workerScripts.js";
import { SoilAtlas } from "./soilAtlas.js";
import type { SoilMapOptions } from "./soilMapOptions.js";
import { DEFAULT_SOILS, type Soil } from "./soils.js";

export interface SoilOptions extends SoilMapOptions, WorkerOptions {
    /** At most 32. Default: `DEFAULT_SOILS`. */
    soils?: readonly Soil[];
    /** Later rules win, and where none matches, the first soil. Default: rules that suit the built-in soils; none with your own. */
    rules?: readonly SoilRule[];
}

type RulesMaker = (...survey: Parameters<typeof defaultRulesFor>) => SoilRule[] | Promise<SoilRule[]>;

/** What a save says of the default rules. */
export interface SavedDefaults {
    /** Whether the save used them. If so, it keeps them even if the caller supplies more soils. */
    readonly hasDefaultRules: boolean;
    /** Makes them, if the save has an earlier version of them. */
    readonly rulesFor?: RulesMaker;
}

const GOLDEN_ANGLE = 137.5;

/** A terrain's soils: their atlas, and the rules and maps that say where each lies. */
export class TerrainSoils {
    public readonly atlas: SoilAtlas;
    public readonly names: string[];
    /** Plugins change it through `paintLayerOf`. */
    public readonly paint: Paint = { dabs: new Float64Array(), removals: 0 };
    public readonly readers: LayerReaders = {};
    /** The outlines of the features, once there are any. */
    declare public marks?: TerrainMarks;
    /** The rules are those that suit the built-in soils to this ground, which a save need not hold. */
    public hasDefaultRules = false;
    /** Makes the default rules. */
    public rulesFor: RulesMaker = defaultRulesFor;
    /** It is known before the map has loaded, so that shaders can compile. */
    public hasColorMap: boolean;
    private _rules: readonly SoilRule[] = [];
    /** The atlas is disposed with the last of these. */
    private readonly _atlasUsers: Set<TerrainSoils>;
    private _maps: SoilMap[] = [];
    private _colorMap: MapImage[] | undefined;
    private _ground: Ground | undefined;

    public constructor(
        private readonly _options: SoilOptions,
        private readonly _settings: TerrainSettings,
        private readonly _scene: Scene,
        /** The soils of the terrain that `soilsFrom` names. */
        private readonly _owner?: TerrainSoils,
    ) {
        if (_owner && _options.soils) throw new TerrainError("Give only one of soils and soilsFrom.");
        this.atlas = _owner?.atlas ?? new SoilAtlas(_options.soils ?? DEFAULT_SOILS, _settings, _scene, _options.workersUrl);
        this._atlasUsers = (_owner?._atlasUsers ?? new Set()).add(this);
        this.hasColorMap = _options.colorMap !== undefined || Boolean(_owner?.hasColorMap);
        this.names = this.atlas.soils.map(({ name }) => name);
    }

    public get rules(): readonly SoilRule[] {
        return this._rules;
    }

    /** Keeps a frozen copy, so that a change can only come through here. */
    public set rules(rules: readonly SoilRule[]) {
        checkRules(rules, this.names);
        this._rules = copyData(rules, Object.freeze);
        this.hasDefaultRules = false;
        this.publish();
    }

    /** Resolves when the ground knows all that it needs to bake pages. Built-in soils have known colours, so they need not be painted yet. */
    public async loadAsync(
        opening: Promise<Ground>,
        host: { lifetime: AbortSignal; save?: SavedDefaults; onMissing?(error: TerrainError): void },
    ): Promise<void> {
        const { lifetime, save, onMissing } = host;
        this.rulesFor = save?.rulesFor ?? defaultRulesFor;
        const owner = this._owner;
        const { soils = DEFAULT_SOILS, rules = owner?.rules, splat } = this._options;
        this.rules = rules ?? [];
        const [ground, maps, colorMap] = await Promise.all([
            opening,
            this._loadMapsAsync(opening, lifetime, onMissing),
            this._loadColorMapAsync(opening, lifetime, onMissing),
            owner ?? this.atlas._loadAsync(onMissing).then(() => (this.atlas._hasImages ? this.atlas._buildAsync() : undefined)),
        ]);
        if (!rules && !splat && (save?.hasDefaultRules || soils === DEFAULT_SOILS)) await this.suitRulesAsync(ground);
        this._maps = maps;
        if (owner && maps.length === 0) {
            this._maps = owner._maps;
            this.readers.layMaps = owner.readers.layMaps;
        }
        this._colorMap = colorMap;
        this.hasColorMap = colorMap !== undefined;
        this._ground = ground;
        this.publish();
    }

    public async suitRulesAsync(ground: Ground): Promise<void> {
        const heights = (await ground.sampleHeightsAsync?.()) ?? [];
        this.rules = await this.rulesFor(heights, ground.heights?.lattice.cellX);
        this.hasDefaultRules = true;
    }

    public dispose(): void {
        this._atlasUsers.delete(this);
        if (this._atlasUsers.size === 0) this.atlas.dispose();
    }

    /** Tells the ground of the present rules and settings. */
    public publish(): void {
        this._ground?.setSoilPlan(this.createPlan(this._settings.debugView === "soil"), this.readers);
    }

    public createPlan(isFalseColor: boolean): SoilPlan {
        const looks = this.atlas._looks.map((look, index) =>
            isFalseColor ? debugLook(index) : { ...look, variation: look.variation * this._settings.variation },
        );
        return {
            looks,
            rules: checkRules(this._rules, this.names),
            maps: this._maps,
            colorMap: this._colorMap,
            paint: this.paint,
            markSource: this.marks,
        };
    }

    private async _loadColorMapAsync(
        opening: Promise<Ground>,
        signal: AbortSignal,
        onMissing?: (error: TerrainError) => void,
    ): Promise<MapImage[] | undefined> {
        const { colorMap, workersUrl } = this._options;
        if (colorMap === undefined) return this._owner?._colorMap;
        const { loadColorMapAsync } = await import("./colorMap.js");
        return loadColorMapAsync(colorMap, opening, {
            signal,
            workersUrl,
            onMissing,
            isRightHanded: this._scene.useRightHandedSystem,
        });
    }

    private async _loadMapsAsync(
        opening: Promise<Ground>,
        signal: AbortSignal,
        onMissing?: (error: TerrainError) => void,
    ): Promise<SoilMap[]> {
        const { tileMap, splat, workersUrl } = this._options;
        if (tileMap === undefined && splat === undefined) return [];
        const { layMapOver, layMaps, loadSoilMapsAsync } = await import("./soilMaps.js");
        this.readers.layMaps = layMaps;
        const maps = await loadSoilMapsAsync(this._options, this.names, { signal, workersUrl, onMissing });
        const { area } = await opening;
        return maps.map((map) => layMapOver(map, area, this._scene.useRightHandedSystem));
    }
}

function debugLook(index: number): SoilLook {
    const { r, g, b } = Color3.FromHSV((index * GOLDEN_ANGLE) % 360, 0.75, 255);
    return { color: [r, g, b], variation: 0, isFalseColor: true };
}
