import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkOptionNames } from "../core/optionNames.js";
import { checkPositive, resolveSettings } from "../core/settings.js";
import { layOutAtlas, type AtlasLayout } from "../core/soil/atlasLayout.js";
import type { AtlasTile } from "../core/soil/atlasTile.js";
import { LARGEST_PAINTING } from "../core/soil/builtIn/catalog.js";
import { GRAIN_LAYER } from "../core/soil/grainLayers.js";
import { indexOfSoil } from "../core/soil/rules.js";
import type { SoilLook } from "../core/soil/soilPlan.js";
import { TerrainError } from "../core/terrainError.js";
import { Subscriptions } from "../babylon/subscriptions.js";
import { ATLAS_SETTINGS, type AtlasSettings } from "../core/terrainSettings.js";
import type { SoilRecipe, SoilWorker } from "../workers/soil.worker.js";
import { canDraw } from "../scene/canDraw.js";
import { openPoolAsync, type WorkerPool } from "../workers/workerPool.js";
import type { WorkerOptions } from "../workers/workerScripts.js";
import { createLayeredTexture, MippedTexture } from "./byteTextures.js";
import { dropBadImagesAsync, loadRecipeAsync, type OnMissing } from "./soilRecipes.js";
import { builtInOf, checkSoils, DEFAULT_TILE_SIZE, firstLookOf, isTextured, isVaried, type Soil } from "./soils.js";
import { SOIL_TABLE_ROWS, writeSoilRows, type SoilTableEntry } from "./soilTable.js";

export const GRAIN_SIZE = 512;
/** Plain colours need no more than these, which take no time to make. */
const PLAIN_TILE_SIZE = 32;
/** One grey texel in each layer. */
const NO_GRAIN = new Uint8Array(4 * GRAIN_LAYER.count).fill(128);
/** Each level of the lookup texture holds its number times this. */
export const LOOKUP_BYTES_PER_LEVEL = 16;

/** @internal The textures of one build, which are swapped in together. */
export interface AtlasTextures {
    layout: AtlasLayout;
    albedoHeight: MippedTexture;
    normal: MippedTexture;
    levelLookup: MippedTexture;
    grains: BaseTexture;
    hasGrain: boolean;
    hasRoughness: boolean;
}

/**
 * The textures of up to 32 soils, side by side, each with mips of its own. A terrain makes its own; make one to use the blocks
 * without.
 */
export class SoilAtlas {
    /** @internal */
    public readonly _looks: SoilLook[];
    /** @internal */
    public readonly _table = new Float32Array(4 * SOIL_TABLE_ROWS);
    /** @internal Undefined until the first build, and while the context is lost. */
    public _textures: AtlasTextures | undefined;
    /** @internal Fires when a build that nobody awaits ends: with its error, or with nothing. */
    public readonly _onRebuilt = new Observable<TerrainError | undefined>();
    private readonly _subscriptions = new Subscriptions();
    private readonly _lifetime = new AbortController();
    /** @internal */
    public _recipes: SoilRecipe[] = [];
    private readonly _entries: SoilTableEntry[] = [];
    private _build: AbortController | undefined;
    private _needsRoughness = false;
    private _onMissing: OnMissing | undefined;

    /** @internal */
    public constructor(
        public readonly soils: readonly Soil[],
        public readonly settings: Readonly<AtlasSettings>,
        private readonly _scene: Scene,
        /** @internal */
        public readonly _workersUrl?: string | URL,
    ) {
        checkSoils(soils);
        this.soils = soils.map((soil) => ({
            ...soil,
            albedo: typeof soil.albedo === "string" ? soil.albedo : new Color3().copyFrom(soil.albedo),
        }));
        this._looks = soils.map(firstLookOf);
        this._subscriptions.add(_scene.onDisposeObservable, () => this.dispose());
        // The pixels are not kept: they would take as much memory again.
        this._subscriptions.add(_scene.getEngine().onContextRestoredObservable, () => {
            this._swap(undefined);
            this._rebuild();
        });
    }

    /**
     * Resolves when the atlas can be drawn with.
     * @param soils Up to 32. A soil's index here is its tile in the atlas.
     * @param scene The scene that gets the textures. Disposing it disposes the atlas.
     * @param settings The textures' size, mip levels and anisotropy, and where the workers' files are.
     */
    public static async CreateAsync(
        soils: readonly Soil[],
        scene: Scene,
        settings: Partial<AtlasSettings> & WorkerOptions = {},
    ): Promise<SoilAtlas> {
        if (!scene || scene.isDisposed) throw new TerrainError("A soil atlas needs a scene that has not been disposed.");
        checkOptionNames("SoilAtlas.CreateAsync", settings, [...Object.keys(ATLAS_SETTINGS), "workersUrl"]);
        const atlas = new SoilAtlas(soils, resolveSettings(ATLAS_SETTINGS, settings), scene, settings.workersUrl);
        try {
            atlas._needsRoughness = true;
            await atlas._loadAsync();
            await atlas._buildAsync();
            return atlas;
        } catch (error) {
            atlas.dispose();
            throw TerrainError.From(error, "The soil atlas could not be made");
        }
    }

    /** Where the tiles lie; undefined until the atlas has been built. */
    public get layout(): Readonly<AtlasLayout> | undefined {
        return this._textures?.layout;
    }

    /** Albedo, with height in alpha, for sampling at `AtlasWrapBlock.atlasUV`. Each build of the atlas replaces it. */
    public get albedoTexture(): BaseTexture | undefined {
        return this._textures?.albedoHeight.texture;
    }

    /** The memory that its textures take on the GPU. */
    public get bytes(): number {
        if (!this._textures) return 0;
        const { albedoHeight, normal, levelLookup, hasGrain } = this._textures;
        const grainBytes = hasGrain ? Math.ceil((4 * GRAIN_LAYER.count * GRAIN_SIZE ** 2 * 4) / 3) : 0;
        return albedoHeight.bytes + normal.bytes + levelLookup.bytes + grainBytes;
    }

    /** @internal */
    public get _isBuilding(): boolean {
        return this._build !== undefined;
    }

    /** @internal Whether some soil's look is known only once the atlas has been built. */
    public get _hasImages(): boolean {
        return this._recipes.some((recipe) => Object.values(recipe).some((part) => "bytes" in Object(part)));
    }

    /**
     * Changes how large a soil's texture appears, from the next frame.
     * @param name The soil's name.
     * @param metres The world metres that one repeat of the texture covers.
     */
    public setTileSize(name: string, metres: number): void {
        const index = indexOfSoil(
            name,
            this.soils.map((soil) => soil.name),
            "setTileSize",
        );
        checkPositive("The tile size", metres);
        this.soils[index].tileSize = metres;
        if (this._entries[index]) writeSoilRows(this._table, index, { ...this._entries[index], tileSize: metres });
    }

    /** Frees the textures, and cancels any build that is under way. */
    public dispose(): void {
        this._lifetime.abort();
        this._build?.abort();
        this._subscriptions.dispose();
        this._swap(undefined);
    }

    /** @internal Fetches the images. */
    public async _loadAsync(onMissing?: OnMissing): Promise<void> {
        this._onMissing = onMissing;
        this._recipes = await Promise.all(this.soils.map((soil) => loadRecipeAsync(soil, this._lifetime.signal, onMissing)));
    }

    /** @internal Roughness doubles the normal texture, so it is left out until a graph reads it. */
    public _requireRoughness(): void {
        if (this._needsRoughness) return;
        this._needsRoughness = true;
        if (this._textures ?? this._build) this._rebuild();
    }

    /** @internal Builds in the background; the old textures serve meanwhile. */
    public _rebuild(): void {
        this._buildAsync().then(
            () => this._onRebuilt.notifyObservers(undefined),
            (error: unknown) => this._onRebuilt.notifyObservers(TerrainError.From(error, "The soil atlas could not be made")),
        );
    }

    /** @internal Node and NullEngine draw nothing, so they build nothing. A build that another overtakes resolves quietly. */
    public async _buildAsync(): Promise<void> {
        if (!canDraw(this._scene) || this._lifetime.signal.aborted) return;
        this._build?.abort();
        const build = new AbortController();
        this._build = build;
        let textures: Partial<AtlasTextures> = {};
        try {
            const isBuiltIn = this._recipes.every((recipe) => "builtIn" in recipe);
            const worker = isBuiltIn && this.settings.soilTextureSize <= LARGEST_PAINTING ? "painter" : "soil";
            const pool = await openPoolAsync<SoilWorker>(worker, { signal: build.signal, workersUrl: this._workersUrl });
            await this._fillAsync(textures, pool, build.signal);
            this._swap(textures as AtlasTextures);
            textures = {};
        } catch (error) {
            if (!build.signal.aborted) throw error;
        } finally {
            build.abort();
            disposeTextures(textures);
            if (this._build === build) this._build = undefined;
        }
    }

    private async _fillAsync(textures: Partial<AtlasTextures>, pool: WorkerPool<SoilWorker>, signal: AbortSignal): Promise<void> {
        const scene = this._scene;
        const { soilTextureSize, soilMipLevels } = this.settings;
        const hasRoughness = this._needsRoughness;
        const hasGrain = this.soils.some(isVaried);
        const tileSize = this.soils.some(isTextured) ? soilTextureSize : PLAIN_TILE_SIZE;
        const layout = layOutAtlas(this.soils.length, tileSize, soilMipLevels, scene.getEngine().getCaps().maxTextureSize);
        const size = { columns: layout.width, rows: layout.height };
        const albedoHeight = new MippedTexture("soil albedo and height", { ...size, channels: 4 }, scene);
        const normal = new MippedTexture("soil normal", { ...size, channels: hasRoughness ? 4 : 2 }, scene);
        const levelLookup = new MippedTexture(
            "mip level lookup",
            { columns: layout.tileSize, rows: layout.tileSize, channels: 1 },
            scene,
        );
        Object.assign(textures, { layout, albedoHeight, normal, levelLookup, hasGrain, hasRoughness });

        // The grain is made from the built-in rock. A thread that paints it just before the rock's tile does so only once.
        const rock = this._recipes.findIndex((recipe) => "builtIn" in recipe && recipe.builtIn === "rock");
        let grain: Uint8Array | undefined = hasGrain ? undefined : NO_GRAIN;
        const tiles = this._recipes.map(async (recipe, index) => {
            const buildAsync = (): Promise<AtlasTile> =>
                pool.runAsync(async (worker) => {
                    if (index === rock) grain ??= await worker.paintGrain(GRAIN_SIZE);
                    return worker.buildTile(recipe, layout, hasRoughness);
                });
            const tile = await buildAsync().catch(async (error: unknown) => {
                if (!this._onMissing || signal.aborted) throw error;
                await dropBadImagesAsync(recipe, this.soils[index], pool, this._onMissing);
                return buildAsync();
            });
            signal.throwIfAborted();
            const width = layout.width / layout.columns;
            const height = layout.height / layout.rows;
            const place = [Math.floor(index / layout.rows) * width, (index % layout.rows) * height, width, height] as const;
            tile.albedoHeight.forEach((pixels, level) => albedoHeight.write(level, pixels, ...place));
            tile.normal.forEach((pixels, level) => normal.write(level, pixels, ...place));
            this._describe(index, tile);
        });
        const paintGrainAsync = async (): Promise<void> => {
            if (rock < 0) grain ??= await pool.runAsync((worker) => worker.paintGrain(GRAIN_SIZE));
        };
        await Promise.all([paintGrainAsync(), ...tiles]);
        signal.throwIfAborted();
        // Shaders never ask for these levels, but a driver that filters in its own way should find grey there and not black.
        for (const texture of [albedoHeight, normal]) texture.fillLevels(layout.levels, () => 128);
        levelLookup.fillLevels(0, (level) => level * LOOKUP_BYTES_PER_LEVEL);
        textures.grains = createLayeredTexture("soil grains", grain!, GRAIN_LAYER.count, scene);
    }

    private _describe(index: number, { color, roughness }: AtlasTile): void {
        const soil = this.soils[index];
        if (isVaried(soil) && !builtInOf(soil)) this._looks[index] = { ...this._looks[index], color };
        const tileSize = soil.tileSize ?? DEFAULT_TILE_SIZE;
        this._entries[index] = {
            tileSize,
            isTextured: isTextured(soil),
            isVaried: isVaried(soil),
            color: this._looks[index].color,
            roughness,
        };
        writeSoilRows(this._table, index, this._entries[index]);
    }

    private _swap(textures: AtlasTextures | undefined): void {
        disposeTextures(this._textures ?? {});
        this._textures = textures;
    }
}

function disposeTextures({ albedoHeight, normal, levelLookup, grains }: Partial<AtlasTextures>): void {
    for (const texture of [albedoHeight?.texture, normal?.texture, levelLookup?.texture, grains]) texture?.dispose();
}
