// Layers that scatter the same model share one atlas.
import type { Scene } from "@babylonjs/core/scene.js";
import type { Model } from "../model.js";
import { ImpostorAtlas } from "./impostorAtlas.js";
import type { MaterialClass } from "./impostorMaterial.js";

/** For each scene, the number of layers that use each atlas. */
const usersByScene = new WeakMap<Scene, Map<ImpostorAtlas, number>>();

/** Finds or makes a model's atlas. Give it back with `releaseAtlas`. */
export function acquireAtlas(model: Model, viewSize: number, Material: MaterialClass, scene: Scene): ImpostorAtlas {
    const users = usersByScene.get(scene) ?? new Map<ImpostorAtlas, number>();
    usersByScene.set(scene, users);
    const found = [...users.keys()].find((atlas) => atlas.viewSize === viewSize && areAlike(atlas.model, model));
    const atlas = found ?? new ImpostorAtlas(model, viewSize, Material, scene);
    users.set(atlas, (users.get(atlas) ?? 0) + 1);
    return atlas;
}

export function releaseAtlas(atlas: ImpostorAtlas, scene: Scene): void {
    const users = usersByScene.get(scene)!;
    users.set(atlas, users.get(atlas)! - 1);
    if (users.get(atlas)! > 0) return;
    users.delete(atlas);
    atlas.dispose();
}

/** The user may have moved or changed a mesh between two layers, so the copies themselves are compared. */
function areAlike(first: Model, second: Model): boolean {
    if (first.parts.length !== second.parts.length) return false;
    return first.parts.every(({ source, look, data }, index) => {
        const other = second.parts[index];
        if (source !== other.source || look.material !== other.look.material) return false;
        return areEqual(data.positions, other.data.positions) && areEqual(data.colors, other.data.colors);
    });
}

function areEqual(first: ArrayLike<number> | null, second: ArrayLike<number> | null): boolean {
    for (let at = 0; first && second && at < first.length; at++) if (first[at] !== second[at]) return false;
    return first?.length === second?.length;
}
