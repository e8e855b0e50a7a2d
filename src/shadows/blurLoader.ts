import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { TerrainError } from "../core/terrainError.js";
import type { ExponentialBlur } from "./exponentialBlur.js";

/** Loads the blur once a map has a caster, since bare ground needs none. If it cannot be loaded, shadows keep hard edges. */
export class BlurLoader {
    public loaded: ExponentialBlur | undefined;
    private _state: "idle" | "loading" | "finished" = "idle";

    public constructor(
        private readonly _engine: AbstractEngine,
        private readonly _isArray: boolean,
    ) {}

    /** False while the blur downloads, and while its shaders compile. */
    public get isReady(): boolean {
        return this._state !== "loading" && (this.loaded?.isReady ?? true);
    }

    public load(): void {
        if (this._state !== "idle") return;
        this._state = "loading";
        this._loadAsync().catch((error: unknown) => {
            this._state = "finished";
            Logger.Error(TerrainError.From(error, "The shadows' blur could not be loaded").message);
        });
    }

    public dispose(): void {
        this._state = "finished";
        this.loaded?.dispose();
    }

    private async _loadAsync(): Promise<void> {
        const { ExponentialBlur } = await import("./exponentialBlur.js");
        const isWanted = this._state === "loading" && !this._engine.isDisposed;
        if (isWanted) this.loaded = new ExponentialBlur(this._engine, this._isArray);
        this._state = "finished";
    }
}
