// Puts the canopy into the materials of the ground and of the terrain's objects.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { bindInternalTexture } from "../../babylon/materials.js";
import { shadingOf } from "../../material/chunkShading.js";
import { UniformRows, writeValues } from "../../shadows/shadowUniforms.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { effectsOf, type EffectHandle } from "../effects/sceneEffects.js";
import { CANOPY_LOOKUP, GROUND_FUNCTIONS, GROUND_STATEMENTS, OBJECT_STATEMENTS, ROW } from "./canopyShader.js";
import { LEVEL_COUNT, type CanopyTexture } from "./canopyTexture.js";
import type { FarCover } from "./farCover.js";
import { groundCover } from "./groundCover.js";
import type { LevelFrame } from "./treeList.js";
import type { WoodsLook } from "./woodsLook.js";

/** Before wetness and snow, which lie on the forest floor. */
const ORDER = -100;
/** Some sunlight gets through the leaves. */
const OPACITY = 0.92;
/** Where a level that has not been drawn is said to be, in metres. */
const NOWHERE = 1e9;
const NO_COVER = { period: { x: 1024, z: 1024 }, origin: { x: 0, z: 0 }, reach: 1e-3 };

/** What the effects show. It is read again for each pass. */
export interface CanopyState {
    readonly texture: CanopyTexture;
    readonly cover: FarCover | undefined;
    readonly frames: readonly (LevelFrame | undefined)[];
    /** The first camera, in the terrain's space. */
    readonly eye: Vector3;
    look: WoodsLook;
    /** The height that the texture calls 0. */
    baseHeight: number;
}

export class CanopyEffects {
    private readonly _handles: EffectHandle[];
    private readonly _rows: UniformRows;
    private readonly _lift: UniformRows;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _state: CanopyState,
    ) {
        const { node, shading } = _context;
        const scene = node.getScene();
        this._rows = new UniformRows("terrainCanopy", ROW.count, scene, (rows) => this._writeRows(rows));
        this._lift = new UniformRows("terrainCanopyLift", 1, scene, (rows) => this._writeLift(rows));
        const ground = effectsOf(scene).add({
            name: "TERRAIN_CANOPY",
            order: ORDER,
            needs: [CANOPY_LOOKUP],
            functions: GROUND_FUNCTIONS,
            beforeLighting: GROUND_STATEMENTS,
            appliesTo: (mesh) =>
                shadingOf(mesh)?.terrain.space === shading.space || (groundCover.has(mesh) && mesh.parent === node),
            bind: (effect) => this._bind(effect),
        });
        const objects = effectsOf(scene).add({
            name: "TERRAIN_CANOPY_SHADE",
            order: ORDER,
            needs: [CANOPY_LOOKUP],
            uniforms: { terrainCanopyLift: 1 },
            functions: "",
            beforeLighting: OBJECT_STATEMENTS,
            appliesTo: (mesh) =>
                Boolean(shading.shadows) &&
                mesh.receiveShadows &&
                mesh.parent === node &&
                !shadingOf(mesh) &&
                !groundCover.has(mesh),
            bind: (effect) => {
                this._bind(effect);
                this._lift.bind(effect);
            },
        });
        this._handles = [ground, objects];
    }

    public dispose(): void {
        for (const handle of this._handles) handle.dispose();
    }

    private _bind(effect: Effect): void {
        this._rows.bind(effect);
        bindInternalTexture(effect, "terrainCanopyMap", this._state.texture.target.texture);
    }

    private _writeLift(rows: Float32Array): void {
        const { shadows, space } = this._context.shading;
        const { x, y, z } = shadows!.generator._readDirection();
        writeValues(rows, 0, -x, -y, -z, this._state.look.widestRadius * space.scale.x);
    }

    private _writeRows(rows: Float32Array): void {
        const { space } = this._context.shading;
        const { frames, eye, look, baseHeight, texture } = this._state;
        const { period, origin, reach } = this._state.cover ?? NO_COVER;
        // The far cover starts again at the anchor.
        const anchorX = origin.x + period.x * Math.floor((eye.x - origin.x) / period.x);
        const anchorZ = origin.z + period.z * Math.floor((eye.z - origin.z) / period.z);
        const { m } = space.toLocal;
        writeValues(rows, ROW.turn, m[0], m[8], m[2], m[10]);
        writeValues(rows, ROW.shift, m[12] - anchorX, m[14] - anchorZ, m[5], m[13] - baseHeight);
        for (let level = 0; level < LEVEL_COUNT; level++) {
            // The texture is a view from above, which a tilted terrain does not have.
            const frame = space.isUpright ? frames[level] : undefined;
            if (frame) writeValues(rows, ROW.levels + level, frame.x - anchorX, frame.z - anchorZ, 1 / frame.width, 0);
            else writeValues(rows, ROW.levels + level, NOWHERE, NOWHERE, 1, 0);
        }
        rows[4 * ROW.halfTexel + 3] = 0.5 / texture.side;
        rows.set(look.darker, 4 * ROW.darker);
        rows.set(look.lighter, 4 * ROW.lighter);
        rows[4 * ROW.darker + 3] = look.thinFrom * space.scale.x;
        rows[4 * ROW.lighter + 3] = look.thinTo * space.scale.x;
        writeValues(rows, ROW.cover, 1 / period.x, 1 / period.z, 1 / (space.isUpright ? reach : NO_COVER.reach), 0);
        this._writeShadows(rows);
    }

    private _writeShadows(rows: Float32Array): void {
        const generator = this._context.shading.shadows?.generator;
        rows[4 * ROW.fadeIn + 3] = 1;
        if (!generator?._isCasting) return;
        const sine = Math.max(-generator._readDirection().y, 0.05);
        rows[4 * ROW.fadeIn + 3] = generator.shadowMaxZ * (1 - 0.8 * generator.crossfade);
        rows[4 * ROW.strength + 3] = OPACITY * (1 - generator.getDarkness());
        rows[4 * ROW.cover + 3] = 1 + (this._state.look.slenderness * Math.sqrt(1 - Math.min(sine * sine, 1))) / sine;
    }
}
