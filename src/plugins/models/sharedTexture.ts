// One copy on the GPU for all the materials that use it.
import { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { MippedTexture } from "../../material/byteTextures.js";
import type { MipChain } from "./painting/mips.js";

/**
 * Gives each material a `Texture` of its own over the same pixels. Babylon's usual ways to dispose a material with its textures
 * are then safe, and the pixels are freed with the last of them.
 */
export class SharedTexture {
    private readonly _mipped: MippedTexture;
    private _users = 0;

    public constructor(
        private readonly _name: string,
        private readonly _chain: MipChain,
        private readonly _scene: Scene,
    ) {
        this._mipped = new MippedTexture(_name, { columns: _chain.width, rows: _chain.height, channels: 4 }, _scene);
        this._upload();
        // After a lost context, Babylon makes room for the mips only if this is set.
        this._mipped.texture.getInternalTexture()!.generateMipMaps = true;
        const restoring = _scene.getEngine().onContextRestoredObservable.add(() => this._upload());
        this._mipped.texture.onDisposeObservable.addOnce(() => restoring.remove(true));
    }

    public get onDisposeObservable(): Texture["onDisposeObservable"] {
        return this._mipped.texture.onDisposeObservable;
    }

    public get isDisposed(): boolean {
        return !this._mipped.texture.getInternalTexture();
    }

    public createTexture(): Texture {
        const internalTexture = this._mipped.texture.getInternalTexture()!;
        internalTexture.incrementReferences();
        this._users++;
        const texture = new Texture(null, this._scene, { internalTexture, invertY: false });
        texture.name = this._name;
        texture.clone = () => Object.assign(this.createTexture(), { hasAlpha: texture.hasAlpha, level: texture.level });
        texture.onDisposeObservable.addOnce(() => {
            this._users--;
            if (this._users === 0) this._mipped.texture.dispose();
        });
        return texture;
    }

    private _upload(): void {
        this._chain.levels.forEach((pixels, level) => this._mipped.write(level, pixels));
    }
}
