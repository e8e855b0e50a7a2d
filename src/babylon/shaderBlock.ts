import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import type { NodeMaterialBuildState } from "@babylonjs/core/Materials/Node/nodeMaterialBuildState.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Subscriptions } from "./subscriptions.js";
import { ShaderWriter } from "./shaderWriter.js";

/** A fragment block whose code serves both shader languages. */
export abstract class ShaderBlock extends NodeMaterialBlock {
    private readonly _subscriptions = new Subscriptions();

    /** `_savedProperties` names the properties that go into a saved graph, and into the code that the editor generates. */
    public constructor(
        name: string,
        private readonly _savedProperties: readonly string[] = [],
    ) {
        super(name, NodeMaterialBlockTargets.Fragment);
    }

    public override dispose(): void {
        this._subscriptions.dispose();
        super.dispose();
    }

    public override serialize(): object {
        const saved = super.serialize();
        for (const name of this._savedProperties) saved[name] = Reflect.get(this, name);
        return saved;
    }

    public override _deserialize(saved: Record<string, unknown>, scene: Scene, rootUrl: string): void {
        super._deserialize(saved, scene, rootUrl);
        for (const name of this._savedProperties) Reflect.set(this, name, saved[name]);
    }

    /** Adds the block's declarations and code to the shader. */
    protected abstract _write(shader: ShaderWriter): void;

    /** Runs before every draw. Babylon's own `bind` is skipped between the meshes of a frozen material. */
    protected _bindDraw?(effect: Effect, mesh: AbstractMesh): void;

    protected override _dumpPropertiesCode(): string {
        const codeFor = (name: string): string =>
            `${this._codeVariableName}.${name} = ${JSON.stringify(Reflect.get(this, name))};\n`;
        return super._dumpPropertiesCode() + this._savedProperties.map(codeFor).join("");
    }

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

/** Makes one of Babylon's own blocks call `build` to write its code. `buildStock` writes what the block would have written. */
export function wrapBuild(
    block: NodeMaterialBlock,
    build: (state: NodeMaterialBuildState, buildStock: () => void) => void,
): void {
    const buildStock = block["_buildBlock"];
    block["_buildBlock"] = (state) => build(state, () => buildStock.call(block, state));
}
