import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Subscriptions } from "../../babylon/subscriptions.js";
import { ShaderWriter } from "../shaderWriter.js";

/** A fragment block whose code serves both shader languages. */
export abstract class ShaderBlock extends NodeMaterialBlock {
    private readonly _subscriptions = new Subscriptions();

    public constructor(name: string) {
        super(name, NodeMaterialBlockTargets.Fragment);
    }

    public override dispose(): void {
        this._subscriptions.dispose();
        super.dispose();
    }

    protected abstract _write(shader: ShaderWriter): void;

    /** Runs before every draw. Babylon's own `bind` is skipped between the meshes of a frozen material. */
    protected _bindDraw?(effect: Effect, mesh: AbstractMesh): void;

    protected override _buildBlock(state: NodeMaterialBuildState): this {
        super._buildBlock(state);
        const material = state.sharedData.nodeMaterial;
        state.sharedData.blocksWithDefines.push(this);
        this._subscriptions.dispose();
        if (this._bindDraw)
            this._subscriptions.add(material.onBindObservable, (mesh) => this._bindDraw!(material.getEffect(), mesh));
        // Parsing into a graph, as the editor's undo does, drops its blocks without disposing them.
        this._subscriptions.add(material.onBuildObservable, () => {
            if (!material.attachedBlocks.includes(this)) this._subscriptions.dispose();
        });
        this._write(new ShaderWriter(state));
        return this;
    }
}
