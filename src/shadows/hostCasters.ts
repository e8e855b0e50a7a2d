import type { IShadowGenerator, ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { CulledMesh } from "../babylon/culledMesh.js";
import { installGenerator } from "../babylon/shadows.js";
import { ExponentialCascades } from "./exponentialCascades.js";

/** A light has room for one generator. This keeps ours in that place, and the casters of the host's in our list. */
export class HostCasters {
    /** The host's generators that ours has replaced on the light, oldest first. */
    private readonly _displaced = new Set<IShadowGenerator>();
    /** The casters of the host's generators, in this frame and at the last change. */
    private readonly _theirs: AbstractMesh[] = [];
    private _seen: AbstractMesh[] = [];
    /** The casters that are in our list only because they are in one of the host's. */
    private readonly _copied = new Set<AbstractMesh>();

    public constructor(
        private readonly _ours: ShadowGenerator,
        displaced: IShadowGenerator | null,
    ) {
        if (displaced) this._displaced.add(displaced);
    }

    /** Once a frame. */
    public update(): void {
        const light = this._ours.getLight();
        const current = light.getShadowGenerator();
        if (current !== this._ours) {
            // Of two of our kind the newer keeps the light, or they would take it from each other in every frame.
            if (current instanceof ExponentialCascades) return;
            // A frame graph puts its own back each time that it is built.
            if (current) {
                this._displaced.delete(current);
                this._displaced.add(current);
            }
            installGenerator(light, this._ours);
        }
        this._theirs.length = 0;
        this._displaced.forEach(this._collect);
        // Generators for one camera stay on the light, but our receivers do not read them.
        light.getShadowGenerators()!.forEach(this._collect);
        if (isSame(this._theirs, this._seen)) return;
        this._seen = [...this._theirs];
        const wanted = new Set(this._theirs);
        for (const mesh of this._copied)
            if (!wanted.has(mesh) && this._copied.delete(mesh)) this._ours.removeShadowCaster(mesh, false);
        const listed = new Set(this._ours.getShadowMap()!.renderList);
        for (const mesh of wanted) {
            if (listed.has(mesh)) continue;
            this._copied.add(mesh);
            this._ours.addShadowCaster(mesh, false);
        }
    }

    /** Gives the light back. Call it before ours is disposed, so that a light which is itself being disposed finds the host's. */
    public dispose(): void {
        const light = this._ours.getLight();
        const previous = [...this._displaced].filter((generator) => generator.getShadowMap()).pop();
        if (previous && light.getShadowGenerator() === this._ours) installGenerator(light, previous);
    }

    private readonly _collect = (generator: IShadowGenerator): void => {
        const map = generator === this._ours ? undefined : generator.getShadowMap();
        // Babylon would fill the list from the predicate only if it drew that map.
        const casts = map?.renderListPredicate;
        if (casts) {
            for (const mesh of this._ours.getLight().getScene().meshes)
                if (!(mesh instanceof CulledMesh) && casts(mesh)) this._theirs.push(mesh);
            return;
        }
        const meshes = map?.renderList;
        // Babylon takes a disposed mesh only out of the generators that it finds on a light.
        for (let index = 0; meshes && index < meshes.length; index++) {
            if (meshes[index].isDisposed()) meshes.splice(index--, 1);
            else if (!(meshes[index] instanceof CulledMesh)) this._theirs.push(meshes[index]);
        }
    };
}

function isSame(first: readonly AbstractMesh[], second: readonly AbstractMesh[]): boolean {
    for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
    return first.length === second.length;
}
