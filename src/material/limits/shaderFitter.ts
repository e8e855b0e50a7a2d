import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { blocksWithDefinesOf, markFailed, stopWaitingFor } from "../../babylon/materials.js";
import { TerrainError } from "../../core/terrainError.js";
import { watchShader } from "../shaderLifetime.js";
import { chooseDrops, droppableInputs, without, type DroppableInput } from "./droppableInputs.js";
import { parseDefines, printDefines } from "./preprocessor.js";
import { ShaderCount, type Excess } from "./shaderCount.js";

/** A shader that may be too large for the device, and is kept from being drawn with. */
export interface HeldShader {
    readonly effect: Effect;
    /** The text of the defines that it was made from. */
    readonly defines: string;
    /** The defines of each mesh and pass that has asked for it. */
    readonly users: Set<MaterialDefines>;
    /** One of those meshes. */
    readonly mesh: AbstractMesh;
}

/** A disposed shader forgets its code, which another material that shared it has yet to count. */
const counts = new WeakMap<Effect, ShaderCount>();
/** The defines of a host's material outlive the terrain, and must not keep it from being collected. */
const fitters = new WeakMap<MaterialDefines, WeakRef<ShaderFitter>>();

const describe = ({ resource, wanted, limit }: Excess): string => `${wanted} ${resource} where this device allows ${limit}`;

/**
 * Leaves inputs out of a material's shaders until they fit. The defines keep their values, and only the text that Babylon compiles
 * from is replaced. So when the scene changes, and the defines with it, the whole shader is tried again.
 */
export class ShaderFitter {
    /** For the text of defines that do not fit, the text to use instead. */
    private readonly _replacements = new Map<string, string>();
    private readonly _reported = new Set<string>();
    private readonly _refused = new Set<Effect>();
    private readonly _graph: NodeMaterial | undefined;
    /** Joins a graph's list of blocks, in order to be called with each mesh's defines. */
    private readonly _block = {
        initializeDefines: (): void => {},
        prepareDefines: (defines: MaterialDefines): void => this.attach(defines),
    };
    private readonly _weakSelf = new WeakRef(this);
    private _buildId: number | undefined;

    public constructor(
        private readonly _material: Material,
        private readonly _onNotice: (notice: TerrainError) => void,
    ) {
        if (_material.getClassName() === "NodeMaterial") this._graph = _material as NodeMaterial;
    }

    /** Call with each mesh's defines before a shader is made from them. */
    public attach(defines: MaterialDefines): void {
        const isNew = !fitters.has(defines);
        fitters.set(defines, this._weakSelf);
        // Were it enumerable, Babylon would take it for a define.
        if (isNew) Object.defineProperty(defines, "toString", { value: ShaderFitter._Print, configurable: true });
    }

    /** Finds whether a shader fits after all. If it does not, it is replaced by a smaller one, or else refused. */
    public review(held: HeldShader): "fits" | "replaced" | "refused" {
        const { effect, mesh } = held;
        const count = counts.get(effect) ?? new ShaderCount(effect);
        counts.set(effect, count);
        const defines = parseDefines(held.defines);
        const [excess] = count.excessesOf(defines);
        if (!excess) return "fits";

        const lightNames = mesh.lightSources.map(({ name }) => name);
        const inputs = droppableInputs(defines, lightNames, this._graph !== undefined);
        const dropped = chooseDrops(defines, inputs, (fewer) => count.excessesOf(fewer).length === 0);
        if (!dropped) {
            this._refuse(effect, count.excessesOf(without(defines, inputs))[0]);
            return "refused";
        }
        this._followBuild();
        this._replacements.set(held.defines, printDefines(without(defines, dropped)));
        for (const user of held.users) user.markAsUnprocessed();
        this._material.markDirty(true);
        // The scene is not ready while the engine has a shader that is not.
        watchShader(effect);
        effect.dispose(true);
        this._report(excess, dropped);
        return "replaced";
    }

    public dispose(): void {
        this._replacements.clear();
        for (const effect of this._refused) effect.dispose(true);
        const blocks = blocksWithDefinesOf(this._graph);
        if (blocks?.includes(this._block)) blocks.splice(blocks.indexOf(this._block), 1);
    }

    private static _Print(this: MaterialDefines): string {
        const text = (Object.getPrototypeOf(this) as MaterialDefines).toString.call(this);
        return fitters.get(this)!.deref()?._replace(text) ?? text;
    }

    /** Each build of a graph has other code, and a new list of blocks. */
    private _followBuild(): void {
        if (this._buildId !== this._graph?.buildId) this._replacements.clear();
        this._buildId = this._graph?.buildId;
        const blocks = blocksWithDefinesOf(this._graph);
        if (blocks && !blocks.includes(this._block)) blocks.push(this._block);
    }

    private _replace(text: string): string {
        const replacement = this._buildId === this._graph?.buildId ? this._replacements.get(text) : undefined;
        return replacement === undefined ? text : this._replace(replacement);
    }

    private _refuse(effect: Effect, excess: Excess): void {
        const reason = `Even with all that it can do without left out, it needs ${describe(excess)}. Give it fewer textures.`;
        markFailed(effect, reason);
        stopWaitingFor(effect);
        this._refused.add(effect);
        this._onNotice(new TerrainError(`The material "${this._material.name}" cannot be drawn. ${reason}`));
    }

    private _report(excess: Excess, dropped: DroppableInput[]): void {
        const labels = dropped.map(({ label }) => label).filter((label) => label && !this._reported.has(label));
        if (labels.length === 0) return;
        for (const label of labels) this._reported.add(label);
        const message = [
            `The material "${this._material.name}" needs ${describe(excess)}, so it is drawn without ${labels.join(", and ")}.`,
            "To make room, let fewer lights cast shadows or project textures on it, or give it fewer textures.",
        ];
        this._onNotice(new TerrainError(message.join(" ")));
    }
}
