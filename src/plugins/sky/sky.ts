import { checkSetting, exposeSettings, type SettingsTable } from "../../core/settings.js";
import type { SkyColorOptions } from "./skyColor.js";
import { HOUR, readColors, SKY_SETTINGS, type SkySettings } from "./skySettings.js";

/** What a sky's public face needs of the plugin behind it. */
export interface SkyOwner {
    readonly settings: SkySettings;
    readonly clock: { hour: number };
    readonly isDisposed: boolean;
    colors: SkyColorOptions | null;
    applySettings(): void;
    removeFromTerrain(): void;
}

// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainSky extends SkySettings {}

/** A terrain's sky and haze. You can change every option at any time. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainSky {
    /** @internal */
    public constructor(private readonly _owner: SkyOwner) {
        exposeSettings(this, SKY_SETTINGS as SettingsTable<SkySettings>, _owner.settings, () => _owner.applySettings());
    }

    /** The time of day, from 0 to 24. Setting it turns the sun, which rises in +x at 6 and sets at 18. */
    public get hour(): number {
        return this._owner.clock.hour;
    }

    public set hour(hour: number) {
        checkSetting("hour", HOUR, hour);
        if (!this._owner.isDisposed) this._owner.clock.hour = hour;
    }

    /** The colours of your own sky, or `null` if they follow the sun. */
    public get colors(): SkyColorOptions | null {
        return this._owner.colors;
    }

    public set colors(colors: SkyColorOptions | null) {
        this._owner.colors = readColors(colors);
    }

    /** Removes the dome, the haze and the sky's light, and undoes `hour`. */
    public dispose(): void {
        this._owner.removeFromTerrain();
    }
}
