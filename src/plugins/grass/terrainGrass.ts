import { exposeSettings } from "../../core/settings.js";
import { checkGrassSoils, GRASS_SETTINGS, type GrassSettings } from "./settings.js";

/** @internal What the public object needs of its plugin. */
export interface GrassOwner {
    readonly settings: GrassSettings;
    readonly terrainSoils: readonly string[];
    readonly soils: readonly string[];
    readonly blades: number;
    setSoils(soils: readonly string[]): void;
    leaveTerrain(): void;
}

// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainGrass extends GrassSettings {}

/** A terrain's grass. Its settings can be changed at any time. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainGrass {
    /** @internal */
    public constructor(private readonly _owner: GrassOwner) {
        // The settings are read in every frame, so nothing needs to be told of a change.
        exposeSettings(this, GRASS_SETTINGS, _owner.settings, () => {});
    }

    /** The names of the soils that it grows on. */
    public get soils(): readonly string[] {
        return this._owner.soils;
    }

    public set soils(soils: readonly string[]) {
        checkGrassSoils(soils, this._owner.terrainSoils);
        this._owner.setSoils(soils);
    }

    /** How many blades were sent to the GPU for the first camera in the last frame. */
    public get blades(): number {
        return this._owner.blades;
    }

    /** Removes the grass from the terrain. */
    public dispose(): void {
        this._owner.leaveTerrain();
    }
}
