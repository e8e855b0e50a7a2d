// Materials are shared with the host's own meshes, so a patch is switched on, and bound, for each mesh.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { addPlugin, enablePlugin, removePlugin } from "../../../babylon/materials.js";
import { setDefine } from "../../../material/shadowReceiver.js";
import { codeOf, samplerNamesOf, uniformNamesOf, type BoundPatch, type ShaderPatch, type Stage } from "./shaderPatch.js";

const patchesByMesh = new WeakMap<AbstractMesh, readonly BoundPatch[]>();

/** A mesh's patches, the lowest priority first. */
export function patchesOf(mesh: AbstractMesh): readonly BoundPatch[] | undefined {
    return patchesByMesh.get(mesh);
}

/** Patches a mesh's shaders until it is disposed. All its materials must be Standard or PBR. */
export function patchMesh(mesh: AbstractMesh, patches: readonly BoundPatch[]): void {
    patchesByMesh.set(
        mesh,
        [...patches].sort((a, b) => a.patch.priority - b.patch.priority),
    );
    for (const material of new Set(mesh.subMeshes.map((subMesh) => subMesh.getMaterial()))) {
        for (const { patch } of material ? patches : []) {
            const plugin = material!.pluginManager?.getPlugin<PatchPlugin>(patch.name) ?? new PatchPlugin(material!, patch);
            plugin.users++;
            mesh.onDisposeObservable.addOnce(() => plugin.release());
        }
    }
}

/** Puts one patch into one material. */
class PatchPlugin extends MaterialPluginBase {
    /** The number of meshes that need it. */
    public users = 0;

    public constructor(
        private readonly _owner: Material,
        private readonly _patch: ShaderPatch,
    ) {
        // Babylon asks for the code as soon as the plugin is added, so it is added only once the fields are set.
        super(_owner, _patch.name, _patch.priority, { [_patch.name]: false }, false);
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        addPlugin(_owner, this);
        enablePlugin(this);
        this.markAllDefinesAsDirty();
    }

    /** Leaves the material when the last mesh has gone. */
    public release(): void {
        this.users--;
        if (this.users === 0) removePlugin(this._owner, this);
    }

    public override getClassName(): string {
        return this.name;
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
        const isOn = this._find(mesh) !== undefined;
        setDefine(defines, this._patch.name, isOn);
        if (isOn) this._patch.forbids?.forEach((name) => setDefine(defines, name, false));
    }

    public override getAttributes(attributes: string[], _scene: Scene, mesh: AbstractMesh): void {
        if (this._find(mesh)) attributes.push(...(this._patch.attributes ?? []));
    }

    public override getSamplers(samplers: string[]): void {
        samplers.push(...samplerNamesOf(this._patch));
    }

    public override getUniforms(): { externalUniforms: string[] } {
        return { externalUniforms: uniformNamesOf(this._patch) };
    }

    /** Unlike the ordinary bind, this one runs for every mesh, and for frozen materials. */
    public override hardBindForSubMesh(_buffer: UniformBuffer, _scene: Scene, _engine: AbstractEngine, subMesh: SubMesh): void {
        this._find(subMesh.getMesh())?.bind(subMesh.effect!, subMesh);
    }

    public override getCustomCode(stage: string, language?: ShaderLanguage): Record<string, string> {
        const kind = this._owner.getClassName() === "StandardMaterial" ? "standard" : "pbr";
        return codeOf(this._patch, stage as Stage, kind, language === ShaderLanguage.WGSL);
    }

    private _find(mesh: AbstractMesh): BoundPatch | undefined {
        const patches = patchesByMesh.get(mesh);
        for (let index = 0; patches && index < patches.length; index++) {
            if (patches[index].patch === this._patch) return patches[index];
        }
        return undefined;
    }
}
