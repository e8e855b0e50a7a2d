import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TerrainError } from "../../core/terrainError.js";
import { setDefine, sunIndexOf } from "../../material/shadowReceiver.js";
import { AFTER_LIGHTING, ANY_EFFECT, BEFORE_LIGHTING, SUN_PREFIX, type EffectCode } from "./effectCode.js";
import { bindWorldOffset } from "./shaderPart.js";
import type { SurfaceEffect } from "./surfaceEffect.js";

/** The sun is looked for among this many of a mesh's lights. */
const MAX_LIGHTS = 8;
const SUN_DEFINES = Array.from({ length: MAX_LIGHTS }, (_, index) => SUN_PREFIX + index);

/** What a shader's uniforms were last set for. A shader keeps its values from one draw to the next. */
interface Binding {
    /** Each camera and render target of a frame has its own. */
    renderId: number;
    receivesShadows: boolean;
    effects: (SurfaceEffect | undefined)[];
}

const exempt = new WeakSet<AbstractMesh>();

/** Keeps all surface effects off a mesh, such as one that is drawn into a texture. */
export function exemptFromEffects(mesh: AbstractMesh): void {
    exempt.add(mesh);
}

/** The effects that are in a scene now. It chooses those of each mesh, and binds them. */
export class ActiveEffects {
    /** Two terrains can each add an effect of the same name. A mesh then gets the first that applies to it. */
    public readonly list: SurfaceEffect[] = [];
    private readonly _bindings = new WeakMap<Effect, Binding>();

    /** Every define that `setDefines` sets. */
    public static DefinesOf(code: EffectCode): string[] {
        return [ANY_EFFECT, BEFORE_LIGHTING, AFTER_LIGHTING, ...SUN_DEFINES, ...code.effects.map(({ name }) => name)];
    }

    public setDefines(defines: MaterialDefines, mesh: AbstractMesh | undefined, code: EffectCode): void {
        let hasBefore = false;
        let hasAfter = false;
        for (const { name } of code.effects) {
            const effect = mesh && this._find(name, mesh);
            setDefine(defines, name, effect !== undefined);
            hasBefore ||= effect?.beforeLighting !== undefined;
            hasAfter ||= effect?.afterLighting !== undefined;
        }
        setDefine(defines, ANY_EFFECT, hasBefore || hasAfter);
        setDefine(defines, BEFORE_LIGHTING, hasBefore);
        setDefine(defines, AFTER_LIGHTING, hasAfter);
        const sun = hasBefore ? findSun(mesh!) : -1;
        for (let index = 0; index < MAX_LIGHTS; index++) setDefine(defines, SUN_DEFINES[index], index === sun);
    }

    public bind(shader: Effect, mesh: AbstractMesh, code: EffectCode): void {
        const scene = mesh.getScene();
        const last = this._lastBindingOf(shader);
        const isSame = last.renderId === scene.getRenderId() && last.receivesShadows === mesh.receiveShadows;
        last.renderId = scene.getRenderId();
        last.receivesShadows = mesh.receiveShadows;
        if (!isSame) bindWorldOffset(shader, scene);
        for (let index = 0; index < code.effects.length; index++) {
            const effect = this._find(code.effects[index].name, mesh);
            const hasValues = isSame && effect?.isBoundOnce && effect === last.effects[index];
            if (!hasValues) effect?.bind(shader, mesh);
            last.effects[index] = effect;
        }
    }

    private _lastBindingOf(shader: Effect): Binding {
        if (!this._bindings.has(shader)) this._bindings.set(shader, { renderId: -1, receivesShadows: false, effects: [] });
        return this._bindings.get(shader)!;
    }

    public report(notice: TerrainError): void {
        this.list.find((effect) => effect.onNotice)?.onNotice!(notice);
    }

    private _find(name: string, mesh: AbstractMesh): SurfaceEffect | undefined {
        if (exempt.has(mesh)) return undefined;
        for (const effect of this.list) if (effect.name === name && effect.appliesTo(mesh)) return effect;
        return undefined;
    }
}

/** The index of the light that casts the terrain's shadows on a mesh, or else of its first directional light, or -1. */
function findSun(mesh: AbstractMesh): number {
    const index = sunIndexOf(mesh);
    if (index >= 0) return index;
    // The mesh receives no shadows, but its sun is still the light that casts them.
    const caster = mesh.lightSources.findIndex(isDirectionalCaster);
    return caster >= 0 ? caster : mesh.lightSources.findIndex(isDirectional);
}

function isDirectionalCaster(light: AbstractMesh["lightSources"][number]): boolean {
    return isDirectional(light) && light.getShadowGenerator() !== null;
}

function isDirectional(light: AbstractMesh["lightSources"][number]): boolean {
    return light.getClassName() === "DirectionalLight";
}
