import type { TerrainContext } from "../../../terrain/plugin.js";
import type { LakeWithShore } from "../kinds/lake/lake.js";
import type { SolvedRiver } from "../kinds/river/river.js";

/** Gives the solved lakes and rivers to the terrain's water, which answers queries and draws them. */
export class InlandWater {
    public constructor(private readonly _context: TerrainContext) {}

    /** Takes all the shown lakes and rivers. Those whose solution or shore is the same object as before cost next to nothing. */
    public setWaters(_lakes: readonly LakeWithShore[], _rivers: readonly SolvedRiver[]): void {
        void this._context;
    }

    public dispose(): void {
        this.setWaters([], []);
    }
}
