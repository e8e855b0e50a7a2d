// A save may come from anyone. Babylon's parser evaluates no text, but it constructs or calls any class that the JSON names, and
// loads a texture from any of several fields. So all of those are checked first.
import type { TextureBlock } from "@babylonjs/core/Materials/Node/Blocks/Dual/textureBlock.js";
// A graph from the editor can hold any of Babylon's blocks, and the game may have imported none of them.
import "@babylonjs/core/Materials/Node/Blocks/index.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isRegisteredBlock } from "../../babylon/blockRegistry.js";
import { IMAGE_PROCESSING_KEY } from "../../babylon/materials.js";
import { copyData } from "../../core/copyData.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { GraphJson } from "../../material/graphJson.js";
import { createEmptyGraph } from "../../material/wiring.js";

const VALUE_TYPES = /^(number|BABYLON\.(Vector[234]|Color[34]|Matrix))$/;
/** Each of these fields makes Babylon create something other than an image. */
const NO_IMAGE = ["customType", "isVideo", "isRenderTarget", "mirrorPlane"];

type Fields = Record<string, unknown>;
type Resolve = (url: string) => string;

/** A copy that holds only blocks, values and images, and whose URLs have passed through `resolve`. */
export function checkedGraph(saved: GraphJson, resolve: Resolve): GraphJson {
    const json = copyData(saved);
    if (!Array.isArray(json?.blocks)) throw new TerrainError("It has no blocks.");
    for (const block of json.blocks) {
        const { customType, valueType = "number" } = block;
        if (!isRegisteredBlock(customType))
            throw new TerrainError(`Its block ${describe(customType)} is unknown: register that class before you open the save.`);
        if (!VALUE_TYPES.test(String(valueType))) throw new TerrainError(`It has a value of the type ${describe(valueType)}.`);
        checkTexture(block, "texture", resolve);
    }
    checkTexture(Object(json[IMAGE_PROCESSING_KEY]) as Fields, "colorGradingTexture", resolve);
    return json;
}

function checkTexture(owner: Fields, key: string, resolve: Resolve): void {
    const texture = owner[key] as Fields | null | undefined;
    if (!texture) return;
    if (NO_IMAGE.some((field) => texture[field])) throw new TerrainError(`Its texture ${describe(texture.name)} is no image.`);
    const { base64String, url, name, files, extensions } = texture;
    // Babylon may keep an embedded image in any of the three.
    const source = [base64String, url, name].find(isDataUrl) ?? url;
    if (!source && !files) {
        delete owner[key];
        return;
    }
    const resolved = source ? resolve(source as string) : "";
    // A cube's faces are named by `files`, or by its URL with each of `extensions`.
    for (const extension of (extensions ?? []) as string[]) resolve(source + extension);
    texture.files = (files as string[] | undefined)?.map((file) => resolve(file));
    // Babylon loads an ordinary image by its name, unless its URL holds the image itself.
    texture.name = isDataUrl(resolved) && name && !isDataUrl(name) ? name : resolved;
    texture.url = resolved;
    delete texture.base64String;
    delete texture.internalTextureUniqueId;
    checkTexture(texture, "irradianceTexture", resolve);
}

function isDataUrl(value: unknown): boolean {
    return typeof value === "string" && /^data:[^,]*,/.test(value);
}

/** Parses a graph, without building it. Its textures are disposed with it. */
export function parseGraph(json: GraphJson, scene: Scene): NodeMaterial {
    const graph = createEmptyGraph(String(json.name), scene);
    const disposeTexturesWithGraph = (): void => {
        const textures = graph.attachedBlocks.map((block) => (block as TextureBlock).texture);
        graph.onDisposeObservable.addOnce(() => textures.forEach((texture) => texture?.dispose()));
    };
    try {
        // Babylon changes the JSON that it parses.
        graph.parseSerializedObject(copyData(json));
    } catch (error) {
        disposeTexturesWithGraph();
        graph.dispose();
        throw error;
    }
    disposeTexturesWithGraph();
    return graph;
}
