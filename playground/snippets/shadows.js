// The ground shades itself to the horizon, and stones cast into cascades, under a sun that turns.
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { ProceduralSource, TerrainSystem } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.0004;
    scene.fogColor = new BABYLON.Color3(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.5, 1.45, 44, BABYLON.Vector3.Zero(), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.7, -0.5, 0.35), scene);
    sun.diffuse = new BABYLON.Color3(1.1, 1, 0.85);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).diffuse = new BABYLON.Color3(0.4, 0.47, 0.6);

    const source = new ProceduralSource({
        width: Infinity,
        viewDistance: 4000,
        seed: 3,
        params: { relief: 300, featureSize: 600 },
    });
    const terrain = await TerrainSystem.CreateAsync("hills", { source, sun }, scene);
    terrain.shadows.softness = 0.4;

    // Generated ground answers queries once it is exact.
    await terrain.addFocus(BABYLON.Vector3.Zero(), 20).whenReadyAsync();
    camera.target.y = terrain.getHeightAtCoordinates(0, 0) + 5;

    const material = new BABYLON.StandardMaterial("stone", scene);
    material.diffuseColor = new BABYLON.Color3(0.66, 0.63, 0.57);
    material.specularColor = BABYLON.Color3.Black();
    for (let index = 0; index < 12; index++) {
        const angle = (index * Math.PI) / 6;
        const x = 12 * Math.sin(angle);
        const z = 12 * Math.cos(angle);
        const stone = BABYLON.MeshBuilder.CreateBox("stone", { width: 2.4, height: 9, depth: 1.2 }, scene);
        stone.position.set(x, terrain.getHeightAtCoordinates(x, z) + 2.5 + Math.sin(5 * index), z);
        stone.rotation.y = angle;
        stone.material = material;
        stone.receiveShadows = true;
        terrain.shadows.addShadowCaster(stone);
    }

    let bearing = 1.3;
    scene.onBeforeRenderObservable.add(() => {
        bearing += Math.min(engine.getDeltaTime(), 50) / 10000;
        sun.direction.set(Math.sin(bearing), -0.45, Math.cos(bearing));
    });
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
