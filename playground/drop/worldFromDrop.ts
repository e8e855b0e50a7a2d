import type { Scene } from "@babylonjs/core/scene.js";
import type { World } from "../worlds.js";
import type { Drop } from "./drops.js";
import { worldFromHeightmapAsync } from "./heightmap.js";

/** For the file picker: heightmaps, their archives and sidecars, models and saves. */
export const ACCEPTED_FILES = [
    ".png,.jpg,.jpeg,.webp,.tif,.tiff,.exr,.asc,.xyz,.csv,.txt,.hgt,.bil,.bsq,.bip,.flt,.dt0,.dt1,.dt2,.ter,.raw,.r8,.r16,.r32,.f32",
    ".zip,.gz,.hdr,.prj,.tfw,.tifw,.pgw,.pngw,.jgw,.blw,.wld",
    ".glb,.gltf,.bin,.obj,.json",
].join();

const OTHER_MODELS = /\.(fbx|blend|dae|stl|ply|usd[acz]?|3ds|babylon)$/i;

/** Recognises models and saves by their names. Everything else goes to `HeightmapSource`, which says what it cannot read. */
export async function worldFromDropAsync(drop: Drop, scene: Scene): Promise<World> {
    const { files } = drop;
    const models = files.filter(({ name }) => /\.(glb|gltf|obj)$/i.test(name));
    const other = files.find(({ name }) => OTHER_MODELS.test(name));
    if (models.length > 1) throw new Error("Drop one model at a time.");
    if (models.length > 0) {
        const { worldFromModelAsync } = await import("./model.js");
        return worldFromModelAsync(models[0], drop, scene);
    }
    if (files.every(({ name }) => /\.json$/i.test(name))) {
        if (files.length > 1) throw new Error("Drop one save at a time.");
        const { worldFromSaveAsync } = await import("./save.js");
        return worldFromSaveAsync(files[0], scene);
    }
    if (other) throw new Error(`"${other.name}" is a kind of model that this page does not read. Export it as GLB or OBJ.`);
    return worldFromHeightmapAsync(drop);
}
