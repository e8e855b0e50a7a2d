import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import type { Light } from "@babylonjs/core/Lights/light.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TerrainError } from "../../../core/terrainError.js";
import { absoluteUrl, expressionOf } from "../../../sources/userThreads.js";
import type { TerrainSystem } from "../../../terrain/terrainSystem.js";
import { VERSION } from "../../../core/version.js";
import { viewerOf } from "../../../scene/viewer.js";
import type { SavedLayer } from "../../scatter/savedScatter.js";
import { SavingPlugin } from "../terrainSaver.js";

const SCRIPT_URL = `https://cdn.jsdelivr.net/npm/babylon-terrain-system@${VERSION}/dist/babylon.terrain.js`;

/** Writes a value as a JavaScript literal. It is escaped so that no string in it can become code, wherever it is pasted. */
function literal(value: unknown, indent?: number): string {
    return JSON.stringify(value, null, indent)
        .replace(/[<\u007f-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)
        .replace(/^( *)"__proto__":/gm, '$1["__proto__"]:')
        .replace(/\[\n[-+\d.e,\s]*\]/g, (numbers) => numbers.replace(/\s+/g, "").replace(/,/g, ", "));
}

const constructorCode = (type: string, value: { asArray(): readonly number[] }): string =>
    `new BABYLON.${type}(${value
        .asArray()
        .map((part) => Number(part.toPrecision(7)))
        .join(", ")})`;

function lightCode(light: Light): string[] {
    const type = light.getClassName();
    if (!light.isEnabled() || (type !== "DirectionalLight" && type !== "HemisphericLight")) return [];
    const { name, intensity, diffuse, groundColor } = light as HemisphericLight;
    const direction = (light as DirectionalLight).transformedDirection ?? (light as HemisphericLight).direction;
    const values = [
        `intensity: ${Number(intensity)}`,
        `diffuse: ${constructorCode("Color3", diffuse)}`,
        ...(groundColor ? [`groundColor: ${constructorCode("Color3", groundColor)}`] : []),
    ];
    return [
        `Object.assign(new BABYLON.${type}(${literal(name)}, ${constructorCode("Vector3", direction)}, scene), { ${values.join(", ")} });`,
    ];
}

/** The library's own trees and rocks are made again from the save, and need no stand-in. */
function standInCode(layers: SavedLayer[]): string[] {
    const isGenerated = layers.map(({ levels }) => levels.every(({ marks }) => marks?.every(({ recipe }) => recipe)));
    if (isGenerated.every(Boolean)) return [];
    const generated = isGenerated.flatMap((is, index) => (is ? index : []));
    const start = generated.length > 0 ? `(name, layer) => ${literal(generated)}.includes(layer) ? undefined :` : "(name) =>";
    return [
        "// Your models are not in the snippet, so cones stand in for them.",
        `scatterMesh: ${start} BABYLON.MeshBuilder.CreateCylinder(name, { diameterTop: 0, diameterBottom: 0.5, height: 1.5, tessellation: 5 }, scene),`,
    ];
}

/** The lines of `ParseAsync`'s options. A generator is written as code, which is safe since it comes from the user's own page. */
function parseOptionsCode(terrain: TerrainSystem, layers: SavedLayer[]): string[] {
    const { code, hasUnusedGraph } = terrain.use(SavingPlugin);
    if (code.createWorker)
        throw new TerrainError(
            "A worker file of your own cannot go into a snippet: give the generator as a function, or as a module's URL.",
        );
    return [
        ...(["height", "generate", "readAsync"] as const).flatMap((name) =>
            code[name] ? `${name}: ${expressionOf(name, code[name])},` : [],
        ),
        ...(["heightModule", "generateModule"] as const).flatMap((name) =>
            code[name] ? `${name}: ${literal(absoluteUrl(code[name]))},` : [],
        ),
        ...(hasUnusedGraph ? ["allowGraph: false,"] : []),
        ...standInCode(layers),
    ];
}

/**
 * Writes code for Babylon's Playground that shows a terrain as it is now, with its edits, lights and camera.
 * @param terrain A terrain that has loaded.
 */
export function toPlaygroundSnippet(terrain: TerrainSystem): string {
    const scene = terrain.getScene();
    const camera = viewerOf(terrain);
    const from = camera?.globalPosition ?? new Vector3(0, 400, -1500);
    const { version, name, layerMask, renderingGroupId, terrain: body } = terrain.use(SavingPlugin).serialize(undefined, true);
    // The snippet has none of the terrain's parents, so it gets the world transform.
    const size = new Vector3();
    const turn = new Quaternion();
    const place = new Vector3();
    terrain.computeWorldMatrix(true).decompose(size, turn, place);
    const transform = { position: place.asArray(), rotationQuaternion: turn.asArray(), scaling: size.asArray() };
    const lines = [
        `await BABYLON.Tools.LoadScriptAsync(${literal(SCRIPT_URL)});`,
        "const scene = new BABYLON.Scene(engine);",
        `scene.useRightHandedSystem = ${Boolean(scene.useRightHandedSystem)};`,
        `scene.clearColor = ${constructorCode("Color4", scene.clearColor)};`,
        ...(scene.fogMode
            ? [
                  `Object.assign(scene, ${literal({ fogMode: scene.fogMode, fogDensity: scene.fogDensity, fogStart: scene.fogStart, fogEnd: scene.fogEnd })}, { fogColor: ${constructorCode("Color3", scene.fogColor)} });`,
              ]
            : []),
        `const camera = new BABYLON.FreeCamera("camera", ${constructorCode("Vector3", from)}, scene);`,
        `camera.setTarget(${constructorCode("Vector3", camera ? from.add(camera.getDirection(Vector3.Forward(scene.useRightHandedSystem)).scale(100)) : Vector3.Zero())});`,
        `Object.assign(camera, ${literal({ minZ: camera?.minZ, maxZ: camera?.maxZ ?? 0, fov: camera?.fov, layerMask: camera?.layerMask, speed: 8 })}).attachControl(canvas, true);`,
        ...scene.lights.flatMap(lightCode),
        "",
        `await BABYLON_TERRAIN.TerrainSystem.ParseAsync(saved, scene, ${literal(absoluteUrl("./"))}, {`,
        ...parseOptionsCode(terrain, (body as { scatter: SavedLayer[] }).scatter).map((line) => `    ${line}`),
        "});",
        "BABYLON_TERRAIN.AddTerrainToInspector(scene);",
        "return scene;",
    ];
    const saved = literal({ version, name, ...transform, layerMask, renderingGroupId, terrain: body }, 4);
    return `export const createScene = async function (engine, canvas) {\n${lines.map((line) => line && `    ${line}`).join("\n")}\n};\n\nconst saved = ${saved};\n`;
}
