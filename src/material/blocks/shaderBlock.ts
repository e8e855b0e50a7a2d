import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Observer } from "@babylonjs/core/Misc/observable.js";
import { ShaderWriter } from "../shaderWriter.js";

/** A fragment block whose code serves both shader languages. */
export abstract class ShaderBlock extends NodeMaterialBlock {
    private _bindObserver: Observer<AbstractMesh> | null = null;

    public constructor(name: string) {
        super(name, NodeMaterialBlockTargets.Fragment);
    }

    public override dispose(): void {
        this._bindObserver?.remove(true);
        super.dispose();
    }

    protected abstract _write(shader: ShaderWriter): void;

    /** Runs before every draw. Babylon's own `bind` is skipped between the meshes of a frozen material. */
    protected _bindDraw?(effect: Effect, mesh: AbstractMesh): void;

    protected override _buildBlock(state: NodeMaterialBuildState): this {
        super._buildBlock(state);
        const material = state.sharedData.nodeMaterial;
        state.sharedData.blocksWithDefines.push(this);
        this._bindObserver?.remove(true);
        if (this._bindDraw)
            this._bindObserver = material.onBindObservable.add((mesh) => this._bindDraw!(material.getEffect(), mesh));
        this._write(new ShaderWriter(state));
        return this;
    }
}
