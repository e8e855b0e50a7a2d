// The textures of each type of model are painted once for a scene, and kept for as long as a material uses them.
import type { Scene } from "@babylonjs/core/scene.js";
import type { PaintedTextures } from "./painting/mips.js";
import type { ModelType } from "./recipe.js";
import { SharedTexture } from "./sharedTexture.js";

type TextureName = keyof PaintedTextures;

const scenes = new WeakMap<Scene, Map<ModelType, ModelTextures>>();

export class ModelTextures {
    private readonly _uploaded = new Map<TextureName, SharedTexture>();

    /** `pixels` are kept, since a lost context needs them again. */
    private constructor(
        public readonly pixels: Promise<PaintedTextures>,
        private readonly _type: ModelType,
        private readonly _scene: Scene,
    ) {}

    /** Returns the scene's textures of one type. If it has none, `paintAsync` is called. */
    public static Of(scene: Scene, type: ModelType, paintAsync: () => Promise<PaintedTextures>): ModelTextures {
        const types = scenes.get(scene) ?? new Map<ModelType, ModelTextures>();
        scenes.set(scene, types);
        if (!types.has(type)) {
            const pixels = paintAsync();
            pixels.catch(() => types.delete(type));
            types.set(type, new ModelTextures(pixels, type, scene));
        }
        return types.get(type)!;
    }

    /** Returns one of the textures, and uploads it if no material has it. */
    public get(name: TextureName, pixels: PaintedTextures): SharedTexture {
        const uploaded = this._uploaded.get(name);
        if (uploaded && !uploaded.isDisposed) return uploaded;
        const texture = new SharedTexture(`${this._type} ${name}`, pixels[name], this._scene);
        texture.onDisposeObservable.addOnce(() => this._forget());
        this._uploaded.set(name, texture);
        return texture;
    }

    private _forget(): void {
        const types = scenes.get(this._scene)!;
        if (types.get(this._type) === this) types.delete(this._type);
    }
}
