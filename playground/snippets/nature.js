// The generated island with its sky, sea, woods, rocks and grass. Open the Inspector to change the hour and the weather.
export async function createScene(engine, canvas) {
    await BABYLON.Tools.LoadScriptAsync("https://cdn.jsdelivr.net/npm/babylon-terrain-system@0.2.0/dist/babylon.terrain.js");
    const { TerrainSystem } = BABYLON_TERRAIN;

    const scene = new BABYLON.Scene(engine);
    const camera = new BABYLON.FreeCamera("camera", new BABYLON.Vector3(620, 150, -1050), scene);
    camera.setTarget(new BABYLON.Vector3(-330, 130, 600));
    camera.maxZ = 40000;
    camera.speed = 8;
    camera.attachControl(canvas);
    const sun = new BABYLON.DirectionalLight("sun", BABYLON.Vector3.Down(), scene);

    const terrain = await TerrainSystem.CreateAsync("island", { sun }, scene);
    await terrain.addNatureAsync({ sky: { hour: 16 } });

    BABYLON_TERRAIN.AddTerrainToInspector(scene);
    return scene;
}
