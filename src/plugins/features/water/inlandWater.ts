import type { TerrainContext } from "../../../terrain/plugin.js";
import { stillWaterOf } from "../../water/stillWater.js";
import type { WaterBody } from "../../water/waterBody.js";
import type { LakeShore, LakeWithShore } from "../kinds/lake/lake.js";
import type { RiverSolution, SolvedRiver } from "../kinds/river/river.js";
import { differingPieces, isSameData } from "../model/sameData.js";
import { bodyOfLake } from "./lakeBody.js";
import { RiverBody, waterStretchesOf, type WaterStretch } from "./riverBodies.js";

/** Gives the solved lakes and rivers to the terrain's water, which answers queries and draws them. */
export class InlandWater {
    /** By the feature's id. */
    private readonly _lakes = new Map<string, { shore: LakeShore; body: WaterBody | undefined }>();
    private readonly _rivers = new Map<string, { solution: RiverSolution | undefined; bodies: Map<WaterStretch, WaterBody> }>();

    public constructor(private readonly _context: TerrainContext) {}

    /** Takes all the shown lakes and rivers. Those whose solution or shore is the same object as before cost next to nothing. */
    public setWaters(lakes: readonly LakeWithShore[], rivers: readonly SolvedRiver[]): void {
        const lakeIds = new Set(lakes.map(({ id }) => id));
        const riverIds = new Set(rivers.map(({ id }) => id));
        for (const id of this._lakes.keys()) if (!lakeIds.has(id)) this._setLake(id, undefined);
        for (const id of this._rivers.keys()) if (!riverIds.has(id)) this._setRiver(id, undefined);
        for (const { id, shore } of lakes) this._setLake(id, shore);
        for (const river of rivers) this._setRiver(river.id, river);
    }

    public dispose(): void {
        this.setWaters([], []);
    }

    private _setLake(id: string, shore: LakeShore | undefined): void {
        const { bodies } = stillWaterOf(this._context);
        const old = this._lakes.get(id);
        if (old && shore && old.shore.level === shore.level && isSameData(old.shore.mask, shore.mask)) {
            old.shore = shore;
            return;
        }
        if (old?.body) bodies.remove(old.body);
        const body = shore && bodyOfLake(shore);
        if (body) bodies.add(body);
        if (shore) this._lakes.set(id, { shore, body });
        else this._lakes.delete(id);
    }

    /** Replaces only the stretches that differ. */
    private _setRiver(id: string, river: SolvedRiver | undefined): void {
        const { bodies } = stillWaterOf(this._context);
        const known = this._rivers.get(id) ?? { solution: undefined, bodies: new Map<WaterStretch, WaterBody>() };
        if (known.solution === river?.solution) return;
        known.solution = river?.solution;
        for (const stretch of differingPieces([...known.bodies.keys()], river ? waterStretchesOf(river) : [])) {
            const old = known.bodies.get(stretch);
            if (old) {
                known.bodies.delete(stretch);
                bodies.remove(old);
            } else {
                const body = new RiverBody(stretch);
                known.bodies.set(stretch, body);
                bodies.add(body);
            }
        }
        if (river) this._rivers.set(id, known);
        else this._rivers.delete(id);
    }
}
