// Any meshes as a terrain, overhangs and all. For a file, take the meshes of await BABYLON.ImportMeshAsync("canyon.glb", scene).
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { MeshSource, TerrainSystem } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    scene.clearColor = new BABYLON.Color4(0.68, 0.79, 0.91);
    scene.fogMode = BABYLON.Scene.FOGMODE_EXP;
    scene.fogDensity = 0.0015;
    scene.fogColor = new BABYLON.Color3(0.68, 0.79, 0.91);
    const camera = new BABYLON.ArcRotateCamera("camera", -1.25, 1.42, 105, new BABYLON.Vector3(0, 16, 0), scene);
    camera.wheelDeltaPercentage = 0.01;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", new BABYLON.Vector3(0.5, -0.65, 0.5), scene);
    sun.diffuse = new BABYLON.Color3(1.1, 1, 0.85);
    new BABYLON.HemisphericLight("sky", BABYLON.Vector3.Up(), scene).diffuse = new BABYLON.Color3(0.4, 0.47, 0.6);

    const ground = BABYLON.MeshBuilder.CreateGround("ground", { width: 500, height: 500, subdivisions: 70 }, scene);
    const arch = BABYLON.MeshBuilder.CreateTorus("arch", { diameter: 60, thickness: 17, tessellation: 70 }, scene);
    arch.rotation.x = Math.PI / 2;
    arch.bakeCurrentTransformIntoVertices();
    const bend = (a, b) => 5 * Math.sin(a / 23 + Math.sin(b / 31)) + 1.4 * Math.sin(a / 4 + b / 7) * Math.sin(b / 3);
    for (const mesh of [ground, arch]) {
        const positions = mesh.getVerticesData("position");
        for (let at = 0; at < positions.length; at += 3) {
            const [x, y, z] = positions.slice(at, at + 3);
            [positions[at], positions[at + 1], positions[at + 2]] = [x + bend(y, z), y + bend(z, x), z + bend(x, y)];
        }
        mesh.setVerticesData("position", positions);
        mesh.createNormals(false);
    }
    await TerrainSystem.CreateAsync("arch", { source: new MeshSource([ground, arch]), sun }, scene);
    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
