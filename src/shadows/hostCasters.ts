import type { Light } from "@babylonjs/core/Lights/light.js";
import type { IShadowGenerator, ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { installGenerator } from "./babylonShadows.js";

/** A light has room for one generator. This keeps ours in that place, and the casters of the host's in our list. */
export class HostCasters {
    private _displaced: IShadowGenerator | undefined;
    private _borrowed = new Set<AbstractMesh>();
    private _seen: AbstractMesh[] = [];

    public constructor(
        private readonly _ours: ShadowGenerator,
        private readonly _light: Light,
        displaced: IShadowGenerator | null,
    ) {
        this._displaced = displaced ?? undefined;
    }

    /** Once a frame. */
    public update(): void {
        const current = this._light.getShadowGenerator();
        if (current !== this._ours) {
            this._displaced = current ?? this._displaced;
            installGenerator(this._light, null, this._ours);
        }
        const theirs = this._displaced?.getShadowMap()?.renderList ?? NONE;
        if (isSame(theirs, this._seen)) return;
        this._seen = [...theirs];
        for (const mesh of this._borrowed) this._ours.removeShadowCaster(mesh, false);
        const listed = new Set(this._ours.getShadowMap()!.renderList);
        this._borrowed = new Set(theirs.filter((mesh) => !listed.has(mesh)));
        for (const mesh of this._borrowed) this._ours.addShadowCaster(mesh, false);
    }

    /** Gives the light back. Call it after ours has been disposed. */
    public dispose(): void {
        if (this._displaced?.getShadowMap() && !this._light.isDisposed()) installGenerator(this._light, null, this._displaced);
    }
}

const NONE: AbstractMesh[] = [];

function isSame(first: readonly AbstractMesh[], second: readonly AbstractMesh[]): boolean {
    for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
    return first.length === second.length;
}
