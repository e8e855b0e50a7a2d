// A generated island of 10 km², with its soils and shadows. Open the Inspector to tweak it.
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { TerrainSystem } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.00012;
    scene.fogColor = new BABYLON.Color3(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.9, 1.27, 2700, new BABYLON.Vector3(0, 0, 0), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.minZ = 5;
    camera.maxZ = 40000;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.7, -0.5, 0.35), scene);
    sun.diffuse = new BABYLON.Color3(1.1, 1, 0.85);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).diffuse = new BABYLON.Color3(0.4, 0.47, 0.6);

    await TerrainSystem.CreateAsync("island", { sun }, scene);

    const sea = BABYLON.MeshBuilder.CreateGround("sea", { width: 60000, height: 60000, subdivisions: 32 }, scene);
    sea.material = new BABYLON.StandardMaterial("sea", scene);
    sea.material.diffuseColor = new BABYLON.Color3(0.1, 0.3, 0.42);
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
