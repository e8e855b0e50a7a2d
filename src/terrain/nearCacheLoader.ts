import { TerrainError } from "../core/terrainError.js";
import type { View } from "../core/tree/view.js";
import type { TerrainShading } from "../material/chunkShading.js";
import type { MaterialSlot } from "../material/materialSlot.js";
import type { NearCache } from "../nearCache/nearCache.js";
import type { TerrainRenderer } from "../rendering/terrainRenderer.js";

/** Frames that soils are blended live before the cache is loaded, so that its shaders do not compete with loading the ground. */
const FRAMES_BEFORE_LOADING = 60;
/** In a lower viewport the pages would hold many more texels than the picture has pixels. */
const LEAST_HEIGHT = 360;

const isLarge = (view: View): boolean => view.height >= LEAST_HEIGHT;

/** Loads the cache of near ground once a terrain has a use for it, and then runs it. */
export class NearCacheLoader {
    public cache: NearCache | undefined;
    private _frames = 0;
    private _loading: Promise<void> | undefined;

    public constructor(
        private readonly _renderer: TerrainRenderer,
        private readonly _shading: TerrainShading,
        private readonly _material: MaterialSlot,
        private readonly _lifetime: AbortSignal,
    ) {}

    public get bytes(): number {
        return this.cache?.bytes ?? 0;
    }

    /** Once a frame. */
    public update(): void {
        const isWanted = this._isWanted();
        this.cache?.update(this._material.current.graph, isWanted);
        if (isWanted) this._frames++;
        if (this._frames === FRAMES_BEFORE_LOADING) void this.loadAsync();
    }

    /** If the cache cannot be loaded, that is reported, and soils go on being blended live. */
    public loadAsync(): Promise<void> {
        this._loading ??= this._createAsync().catch((error: unknown) => {
            if (!this._lifetime.aborted)
                this._shading.onNotice(TerrainError.From(error, "The cache of near ground could not start"));
        });
        return this._loading;
    }

    private _isWanted(): boolean {
        const { settings, layout, atlas } = this._shading;
        const showsSoils = settings.nearRange > 0 && settings.debugView !== "soil" && settings.debugView !== "mip";
        const hasSoils = layout === "paged" && atlas._textures !== undefined;
        return settings.nearCacheMB > 0 && hasSoils && showsSoils && this._renderer.cameras.views.some(isLarge);
    }

    private async _createAsync(): Promise<void> {
        const { NearCache } = await import("../nearCache/nearCache.js");
        this.cache = await NearCache.CreateAsync(this._renderer, this._shading, this._lifetime);
        this._shading.nearCache = this.cache;
    }
}
