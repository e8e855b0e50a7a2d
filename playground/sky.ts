import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Scene } from "@babylonjs/core/scene.js";
import { paintTexture, tilingNoise } from "./noiseTexture.js";

const RADIUS = 60000;
const CLOUD_TEXELS = 256;
/** Repeats of the clouds from overhead to 45° down from there. */
const CLOUD_SCALE = 0.2;

/** Colours at night, with the sun on the horizon, low, and high; and the sine of its elevation at each. */
const ELEVATIONS = [-0.2, 0, 0.16, 0.5];
const ZENITH = ["#050a18", "#2c4470", "#3f6fb2", "#3a74c4"];
const HORIZON = ["#111a2e", "#c9a090", "#cdd0d6", "#bdd3ea"];
const SUNLIGHT = ["#000000", "#b0480f", "#ffcf9a", "#fff3dd"];
const SKYLIGHT = ["#1c2540", "#525a7c", "#62749a", "#66799a"];

function colorAt(stops: string[], elevation: number): Color3 {
    const next = Math.max(1, Math.min(ELEVATIONS.filter((stop) => stop < elevation).length, ELEVATIONS.length - 1));
    const share = (elevation - ELEVATIONS[next - 1]) / (ELEVATIONS[next] - ELEVATIONS[next - 1]);
    return Color3.Lerp(Color3.FromHexString(stops[next - 1]), Color3.FromHexString(stops[next]), Math.min(Math.max(share, 0), 1));
}

/** A second dome, textured as if it were a level sheet, that fades out towards the horizon. */
function createClouds(scene: Scene): Mesh {
    const dome = CreateSphere(
        "clouds",
        { diameter: 1.8 * RADIUS, segments: 48, slice: 0.5, sideOrientation: Mesh.BACKSIDE },
        scene,
    );
    const positions = dome.getVerticesData(VertexBuffer.PositionKind)!;
    const directions = Array.from({ length: positions.length / 3 }, (_, vertex) =>
        Vector3.FromArray(positions, vertex * 3).normalize(),
    );
    dome.setVerticesData(
        VertexBuffer.UVKind,
        directions.flatMap(({ x, y, z }) => [x, z].map((along) => (CLOUD_SCALE * along) / (y + 0.12))),
    );
    dome.setVerticesData(
        VertexBuffer.ColorKind,
        directions.flatMap(({ y }) => [1, 1, 1, Math.min(Math.max(6 * y - 0.15, 0), 1)]),
    );
    const opacityTexture = paintTexture(CLOUD_TEXELS, scene, (column, row) => {
        const density = Math.min(Math.max(1.5 * tilingNoise(column / CLOUD_TEXELS, row / CLOUD_TEXELS, 0.55, 6) - 0.1, 0), 1);
        return [1, 1, 1, 0.92 * density * density * (3 - 2 * density)];
    });
    dome.material = Object.assign(new StandardMaterial("clouds", scene), { disableLighting: true, opacityTexture });
    return Object.assign(dome, {
        infiniteDistance: true,
        applyFog: false,
        isPickable: false,
        hasVertexAlpha: true,
        alphaIndex: -100,
    });
}

/** A dome, a sun and haze that agree with one another at every hour. */
export class Sky {
    public readonly sun: DirectionalLight;
    public readonly dome: Mesh;
    public readonly clouds: Mesh;
    private readonly _skyLight: HemisphericLight;

    public constructor(private readonly _scene: Scene) {
        this.sun = new DirectionalLight("sun", Vector3.Down(), _scene);
        this._skyLight = new HemisphericLight("sky light", Vector3.Up(), _scene);
        this._skyLight.specular = Color3.Black();
        this.dome = CreateSphere("sky", { diameter: 2 * RADIUS, segments: 80, sideOrientation: Mesh.BACKSIDE }, _scene);
        this.dome.material = Object.assign(new StandardMaterial("sky", _scene), {
            disableLighting: true,
            emissiveColor: Color3.White(),
        });
        Object.assign(this.dome, { infiniteDistance: true, applyFog: false, isPickable: false });
        this.clouds = createClouds(_scene);
        _scene.fogMode = Scene.FOGMODE_EXP;
    }

    /** The distance, in metres, at which haze hides about two thirds of the ground. */
    public set visibility(metres: number) {
        this._scene.fogDensity = 1 / metres;
    }

    public set hour(hour: number) {
        const angle = ((hour - 12) / 12) * Math.PI;
        const toSun = new Vector3(-Math.sin(angle), 0.16 + 0.68 * Math.cos(angle), 0.14 - 0.62 * Math.cos(angle)).normalize();
        const [zenith, horizon, sunlight, skylight] = [ZENITH, HORIZON, SUNLIGHT, SKYLIGHT].map((stops) =>
            colorAt(stops, toSun.y),
        );
        this.sun.direction = toSun.negate();
        this.sun.diffuse = sunlight;
        this.sun.specular = sunlight;
        this._skyLight.diffuse = skylight;
        this._skyLight.groundColor = skylight.multiply(new Color3(0.7, 0.62, 0.42));
        this._scene.fogColor = horizon;
        this._scene.clearColor = horizon.toColor4();

        (this.clouds.material as StandardMaterial).emissiveColor = Color3.Lerp(horizon, sunlight.add(skylight.scale(0.5)), 0.7);

        const positions = this.dome.getVerticesData(VertexBuffer.PositionKind)!;
        const colors = new Float32Array((positions.length / 3) * 4);
        for (let vertex = 0; vertex < positions.length / 3; vertex++) {
            const direction = Vector3.FromArray(positions, vertex * 3).normalize();
            const up = Math.max(direction.y, 0);
            const towardsSun = Math.max(direction.dot(toSun), 0);
            const glow = (0.2 * towardsSun ** 8 + 0.3 * towardsSun ** 150 + towardsSun ** 2500) * Math.min(up * 20, 1);
            Color3.Lerp(zenith, horizon, Math.exp(-4.5 * up))
                .add(sunlight.scale(glow))
                .toColor4()
                .toArray(colors, vertex * 4);
        }
        this.dome.setVerticesData(VertexBuffer.ColorKind, colors);
    }
}
