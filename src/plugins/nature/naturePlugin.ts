// Adds the parts of a landscape together, and keeps the woods suited to the ground and the sea.
import type { GroundChange } from "../../core/groundChange.js";
import { TerrainError } from "../../core/terrainError.js";
import type { InspectorRow } from "../../terrain/inspectorRows.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import { presetOf } from "../effects/preset.js";
import { allAsync } from "./allAsync.js";
import { ModelStore } from "./modelStore.js";
import { checkNatureOptions, mergeScattered, PLUGIN_PARTS, SCATTERED_PARTS } from "./natureOptions.js";
import type { NatureOptions, NatureTreeOptions, PluginPart, ScatteredPart } from "./natureOptions.js";
import { natureRows } from "./natureRows.js";
import type { Site } from "./planLayers.js";
import { Planting, type PreparedChange } from "./planting.js";
import { PluginParts } from "./pluginParts.js";
import { readSavedNature, type SavedNature } from "./savedNature.js";
import { classifySoils } from "./soilKinds.js";
import { surveyAsync, type Survey } from "./survey.js";
import type { TerrainNature } from "./terrainNature.js";

const ALL_PARTS: NatureOptions = { sky: true, sea: true, trees: true, rocks: true, grass: true };
/** Milliseconds for which a sea that has moved must rest before the woods follow it. */
const SEA_REST = 300;
/** Metres that the sea can move without the woods following it, as in a tide. The lowest trees stand higher than this. */
const SEA_SLACK = 1;
/** In a voxel world the sea lies this far below 0, so that it is level with no block's top. */
const BLOCK_CLEARANCE = 0.3;

class Nature implements TerrainPlugin {
    public readonly handle: TerrainNature;
    private readonly _parts: PluginParts;
    private readonly _models: ModelStore;
    private readonly _plantings: Record<ScatteredPart, Planting>;
    /** What the woods were fitted to. Undefined until a call has succeeded. */
    private _site: Site | undefined;
    /** The parts that a save says are nature's, until they have been taken up. */
    private _savedParts: PluginPart[] | undefined;
    /** Changes run one after another. */
    private _queue: Promise<unknown> = Promise.resolve();
    private _queued = 0;
    /** How many of them wait to measure regenerated ground. */
    private _surveysDue = 0;
    /** The level that the woods were last fitted to, or failed to be; and the latest level, with the time at which it was set. */
    private _followedLevel: number | undefined;
    private _seenLevel: number | undefined;
    private _seenAt = 0;
    private _isDisposed = false;

    public constructor(
        private readonly _context: TerrainContext,
        saved?: SavedNature,
    ) {
        const parts = new PluginParts(_context);
        this._models = new ModelStore(_context);
        const trees = new Planting(_context, "trees", this._models, saved?.trees);
        const rocks = new Planting(_context, "rocks", this._models, saved?.rocks);
        this._parts = parts;
        this._plantings = { trees, rocks };
        this.handle = {
            get sky() {
                return parts.get("sky");
            },
            get sea() {
                return parts.get("sea");
            },
            get trees() {
                return trees.layers;
            },
            get rocks() {
                return rocks.layers;
            },
            get grass() {
                return parts.get("grass");
            },
            dispose: () => this._remove(),
        };
        if (saved) this._restore(saved);
    }

    public get pending(): number {
        return this._queued + Number(this._hasSeaMoved);
    }

    private get _hasSeaMoved(): boolean {
        return this._site !== undefined && this._seaLevelFor(this._site.survey) !== this._followedLevel;
    }

    /** If it rejects, nothing has changed. */
    public applyAsync(options: NatureOptions): Promise<void> {
        return this._runAsync(() => this._changeAsync(options));
    }

    public update(): void {
        if (this._queued > 0 || !this._hasSeaMoved) return;
        const level = this._seaLevelFor(this._site!.survey);
        if (level !== this._seenLevel) this._seenAt = performance.now();
        this._seenLevel = level;
        if (performance.now() < this._seenAt + SEA_REST) return;
        this._followedLevel = level;
        this._report(this.applyAsync({}));
    }

    public afterChange({ kind }: GroundChange): void {
        if (kind === "replaced") this._surveyAgain();
    }

    public save(): SavedNature | undefined {
        const { trees, rocks } = this._plantings;
        return (
            this._site && {
                site: this._site,
                isOutdated: this._surveysDue > 0 || undefined,
                parts: this._savedParts ?? this._parts.owned,
                trees: trees.save(),
                rocks: rocks.save(),
            }
        );
    }

    public inspect(): InspectorRow[] {
        const apply = (options: NatureOptions): void => this._report(this.applyAsync(options));
        return this._site ? natureRows(this.handle, this._site, this._context.shading.space, apply) : [];
    }

    public dispose(): void {
        this._isDisposed = true;
        for (const part of SCATTERED_PARTS) this._plantings[part].dispose();
        for (const part of PLUGIN_PARTS) this._parts.remove(part);
        this._models.freeUnused();
    }

    private _remove(): void {
        if (!this._isDisposed) this._context.plugins.remove(NaturePlugin as PluginType);
    }

    private _restore({ site, isOutdated, parts }: SavedNature): void {
        this._site = site;
        this._savedParts = parts;
        this._followedLevel = site.seaLevel;
        const restoreAsync = async (): Promise<void> => {
            await this._parts.adoptAsync(parts);
            this._savedParts = undefined;
            await this._changeAsync({}, site.survey);
        };
        this._report(this._runAsync(restoreAsync));
        if (isOutdated) this._surveyAgain();
    }

    private _surveyAgain(): void {
        const refitAsync = async (): Promise<void> => {
            try {
                // There is nothing to fit if the first call has failed meanwhile.
                if (this._site) await this._changeAsync({}, await surveyAsync(this._context));
            } finally {
                this._surveysDue--;
            }
        };
        this._surveysDue++;
        this._report(this._runAsync(refitAsync));
    }

    private _runAsync(change: () => Promise<void>): Promise<void> {
        this._queued++;
        const result = this._queue.then(change).finally(() => {
            this._queued--;
            this._models.freeUnused();
            // A first call that fails leaves no plugin behind.
            if (!this._site && this._queued === 0) this._remove();
        });
        this._queue = result.catch(() => {});
        return result;
    }

    private _report(change: Promise<void>): void {
        change.catch(
            (error: unknown) =>
                this._isDisposed || this._context.onError(TerrainError.From(error, "Nature could not be changed")),
        );
    }

    /** Prepares every part, and commits them only if all succeed. A `newSurvey` plants everything again. */
    private async _changeAsync(given: NatureOptions, newSurvey?: Survey): Promise<void> {
        this._checkLive();
        const old = this._site;
        const named = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
        const options: NatureOptions = old ? named : { ...ALL_PARTS, ...named };
        const survey = newSurvey ?? old?.survey ?? (await surveyAsync(this._context));
        const preset = presetOf(this._context, options.preset ?? old?.preset);
        const changes: PreparedChange[] = [];
        const prepareAsync = async (part: PluginPart): Promise<void> => {
            const partOptions = this._optionsFor(part, options, survey);
            if (partOptions) changes.push(await this._parts.prepareAsync(part, partOptions));
            this._checkLive();
        };
        try {
            this._checkLive();
            // A sky that is there already comes last, since its settings cannot always turn the sun back.
            const hadSky = this._parts.exists("sky");
            await allAsync(PLUGIN_PARTS.filter((part) => part !== "sky" || !hadSky).map(prepareAsync));
            const losesSea = options.sea === false && this._parts.owned.includes("sea");
            this._context.shading.space.refresh();
            const soilKinds = [...classifySoils(this._context, new Map(old?.soilKinds))];
            const site = { survey, preset, soilKinds, seaLevel: this._seaLevelFor(survey, losesSea) };
            const isNewSite = newSurvey !== undefined || preset !== old?.preset || site.seaLevel !== old.seaLevel;
            const planted = SCATTERED_PARTS.filter((part) => isNewSite || options[part] !== undefined);
            await this._preparePlantingsAsync(planted, site, options, changes);
            if (hadSky) await prepareAsync("sky");
            this._site = site;
            this._followedLevel = site.seaLevel;
        } catch (error) {
            for (const change of changes.reverse()) change.cancel();
            throw TerrainError.From(error, "Nature could not be added");
        }
        for (const change of changes) change.commit();
        for (const part of PLUGIN_PARTS) if (options[part] === false) this._parts.remove(part);
    }

    private async _preparePlantingsAsync(
        parts: ScatteredPart[],
        site: Site,
        options: NatureOptions,
        changes: PreparedChange[],
    ): Promise<void> {
        const merged = parts.map((part): NatureTreeOptions | undefined => {
            const given = options[part];
            const old = this._plantings[part].options;
            if (typeof given === "object") return mergeScattered(old, given);
            // New options bring back layers that were disposed.
            if (given && this._plantings[part].layers.length === 0) return { ...old };
            return given === false ? undefined : old;
        });
        for (const [index, part] of parts.entries()) await this._plantings[part].prepareModelsAsync(site, merged[index]);
        this._checkLive();
        for (const [index, part] of parts.entries()) changes.push(this._plantings[part].prepare(site, merged[index]));
    }

    /** What to pass to a part's own call. Undefined if there is no call to make. */
    private _optionsFor(part: PluginPart, options: NatureOptions, survey: Survey): object | undefined {
        const given = options[part] ?? (options.preset !== undefined && this._parts.owned.includes(part));
        if (given === false) return undefined;
        const own = given === true ? {} : given;
        // A part that the user added keeps its own preset.
        const exists = this._parts.exists(part);
        const inherited =
            exists && !this._parts.owned.includes(part)
                ? undefined
                : (options.preset ?? (exists ? undefined : this._site?.preset));
        const withPreset = { ...own, preset: own.preset ?? inherited };
        if (part !== "sea" || exists || (own as { seaLevel?: number }).seaLevel !== undefined) return withPreset;
        if (!survey.hasSea) return undefined;
        const { ground, shading } = this._context;
        shading.space.refresh();
        const { m } = shading.space.toWorld;
        return { ...withPreset, seaLevel: m[13] - (ground.edits.blocks ? BLOCK_CLEARANCE * m[5] : 0) };
    }

    /** In the terrain's space. Ground that has a seabed and no water is taken to have a sea of the host's, at 0. */
    private _seaLevelFor(survey: Survey, ignoresWater = false): number | undefined {
        const { node, shading } = this._context;
        const { water } = node;
        if (!water || ignoresWater || !shading.space.isUpright) return survey.hasSea ? 0 : undefined;
        if (!water.sea) return undefined;
        const { m } = shading.space.toWorld;
        const level = (water.seaLevel - m[13]) / m[5];
        const fitted = this._site?.seaLevel;
        return fitted !== undefined && Math.abs(level - fitted) <= SEA_SLACK ? fitted : level;
    }

    private _checkLive(): void {
        this._context.lifetime.throwIfAborted();
        if (this._isDisposed) throw new TerrainError("The nature has been disposed.");
    }
}

export const NaturePlugin: PluginType<Nature, SavedNature> = {
    name: "terrain.nature",
    read: readSavedNature,
    create: (context, saved) => new Nature(context, saved),
};

export async function addNatureAsync(terrain: TerrainSystem, options: NatureOptions = {}): Promise<TerrainNature> {
    checkNatureOptions(options);
    await terrain.whenLoadedAsync();
    const nature = terrain.use(NaturePlugin);
    await nature.applyAsync({ ...options });
    return nature.handle;
}
