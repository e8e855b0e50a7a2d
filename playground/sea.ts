import { FresnelParameters } from "@babylonjs/core/Materials/fresnelParameters.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { MirrorTexture } from "@babylonjs/core/Materials/Textures/mirrorTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Plane } from "@babylonjs/core/Maths/math.plane.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { paintTexture, tilingNoise } from "./noiseTexture.js";

const SIZE = 80000;
/** Metres across one repeat of the waves. The sea follows the camera in steps of this. */
const WAVES = 50;
const WAVE_TEXELS = 256;
/** Translucent layers under the surface make shallow water turquoise and deep water blue. The last, at this depth, is opaque. */
const VEILS = 9;
const DEEPEST = 15;
const [SHALLOW, DEEP] = ["#33b3a6", "#0a2f52"].map((hex) => Color3.FromHexString(hex));

/** Water at height 0 that mirrors the sky and whatever is added to `mirror`. */
export class Sea {
    public readonly node: TransformNode;
    public readonly mirror: MirrorTexture;

    public constructor(scene: Scene, reflected: Mesh[]) {
        this.node = new TransformNode("sea", scene);
        this.mirror = Object.assign(new MirrorTexture("sea mirror", { ratio: 0.5 }, scene), {
            mirrorPlane: new Plane(0, -1, 0, 0),
            renderList: reflected,
        });
        const addSheet = (depth: number, color: Color3, alpha: number): StandardMaterial => {
            const material = Object.assign(new StandardMaterial("sea", scene), {
                diffuseColor: color,
                specularColor: Color3.Black(),
                alpha,
            });
            const sheet = CreateGround("sea", { width: SIZE, height: SIZE, subdivisions: 40 }, scene);
            Object.assign(sheet, { material, parent: this.node, isPickable: false, alphaIndex: -depth }).position.y = -depth;
            return material;
        };
        for (let veil = 1; veil <= VEILS; veil++) {
            const share = veil / VEILS;
            addSheet(DEEPEST * share ** 1.7, Color3.Lerp(SHALLOW, DEEP, share ** 0.6), veil === VEILS ? 1 : 0.1 + 0.3 * share);
        }

        const heights = new Float32Array(WAVE_TEXELS ** 2).map((_, at) =>
            tilingNoise(at / WAVE_TEXELS, Math.floor(at / WAVE_TEXELS) / WAVE_TEXELS, 2, 4),
        );
        const heightAt = (column: number, row: number): number =>
            heights[(row % WAVE_TEXELS) * WAVE_TEXELS + (column % WAVE_TEXELS)];
        const waves = paintTexture(WAVE_TEXELS, scene, (u, v) => [
            0.5 + heightAt(u, v) - heightAt(u + 1, v),
            0.5 + heightAt(u, v) - heightAt(u, v + 1),
            1,
            1,
        ]);
        Object.assign(addSheet(0, Color3.Black(), 0), {
            alpha: 0.02,
            bumpTexture: Object.assign(waves, { uScale: SIZE / WAVES, vScale: SIZE / WAVES, level: 0.4 }),
            reflectionTexture: this.mirror,
            opacityFresnelParameters: new FresnelParameters({
                leftColor: Color3.White().scale(0.95),
                rightColor: Color3.White().scale(0.05),
                power: 0.4,
            }),
            specularColor: Color3.White(),
            specularPower: 400,
            useSpecularOverAlpha: true,
        });
        scene.onBeforeRenderObservable.add(() => {
            const { x, z } = scene.activeCamera!.position;
            this.node.position.set(Math.round(x / WAVES) * WAVES, 0, Math.round(z / WAVES) * WAVES);
            waves.uOffset = (performance.now() / 90000) % 1;
        });
    }
}
