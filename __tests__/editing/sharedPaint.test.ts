import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";
import { expect, test } from "@jest/globals";
import { MeshSource, TerrainSystem } from "../../src/index.js";
import { contextOf } from "../../src/plugins/contextOf.js";
import { raycastPainted } from "../../src/plugins/editing/inspector/raycastPainted.js";
import { useNullScene } from "../support/nullScene.js";
import { grid, hash } from "../support/terrains.js";

const host = useNullScene();
const center = new Vector3(10, 0, 0);

async function landAndRock() {
    const land = await host.heightmap(
        grid(65, 65, () => 0),
        { width: 64 },
        { rules: [] },
    );
    const mesh = MeshBuilder.CreateSphere("rock", { diameter: 4, segments: 4 }, host.scene);
    const rock = await TerrainSystem.CreateAsync("rock", { source: new MeshSource(mesh), soilsFrom: land }, host.scene);
    rock.position.x = 10;
    return { land, rock, soils: () => [land, rock].map((terrain) => terrain.getSoilAtCoordinates(10, 0)) };
}

test("a stroke on the land paints its rocks, as one step that they report and save", async () => {
    const { land, rock, soils } = await landAndRock();
    const kinds = [];
    rock.onGroundChangedObservable.add(({ kind }) => kinds.push(kind));
    land.beginStroke();
    await land.paintAsync({ center, radius: 8, soil: "snow" });
    await land.paintAsync({ center, radius: 7, soil: "sand" });
    land.endStroke();
    expect(soils()).toEqual(["sand", "sand"]);
    const saved = await rock.serializeAsync();

    await land.undoAsync();
    expect([...soils(), land.canUndo, rock.canUndo]).toEqual(["grass", "grass", false, false]);
    await land.redoAsync();
    expect(soils()).toEqual(["sand", "sand"]);
    expect(kinds).toEqual(["paint", "paint", "paint", "paint"]);
    await land.paintAsync({ center, radius: 9, erase: true });
    expect(soils()).toEqual(["grass", "grass"]);

    rock.dispose();
    expect(await land.undoAsync()).toBe(true);
    const opened = await TerrainSystem.ParseAsync(saved, host.scene);
    expect(opened.getSoilAtCoordinates(10, 0)).toBe("sand");
});

test("a rock's own paint stays its own, and a rock beyond the land's edge is painted and aimed at", async () => {
    const { land, rock, soils } = await landAndRock();
    await rock.paintAsync({ center, radius: 8, soil: "snow" });
    expect(soils()).toEqual(["grass", "snow"]);
    await land.paintAsync({ center, radius: 5, soil: "sand" });
    await land.clearEditsAsync();
    expect(soils()).toEqual(["grass", "snow"]);
    await land.undoAsync();
    expect(soils()).toEqual(["sand", "sand"]);

    rock.position.x = 100;
    const { point } = raycastPainted(contextOf(land), new Ray(new Vector3(100, 9, 0), Vector3.Down()));
    await land.paintAsync({ center: point, radius: 5, soil: "dirt" });
    expect(rock.getSoilAtCoordinates(100, 0)).toBe("dirt");
});

test("the two histories can be undone and redone in any order", async () => {
    const { land, rock } = await landAndRock();
    const names = ["sand", "snow", "dirt", "gravel"];
    for (let round = 0; round < 12; round++) {
        // Each dab hides those before it, so the rock must show the latest one that is not undone.
        const dabs = names.map((soil, index) => ({ soil, by: hash(round, index) < 0.5 ? land : rock, isDone: true }));
        for (const [index, { soil, by }] of dabs.entries()) await by.paintAsync({ center, radius: 6 * 2 ** index, soil });
        const undoAsync = async (by) => {
            const dab = dabs.findLast((each) => each.by === by && each.isDone);
            if (dab) dab.isDone = !(await by.undoAsync());
        };
        for (let move = 0; move < 16; move++) {
            const by = hash(round, move, 1) < 0.5 ? land : rock;
            const undone = dabs.find((each) => each.by === by && !each.isDone);
            if (undone && hash(round, move, 2) < 0.4) undone.isDone = await by.redoAsync();
            else await undoAsync(by);
            expect(rock.getSoilAtCoordinates(10, 0)).toBe(dabs.findLast((each) => each.isDone)?.soil ?? "grass");
        }
        for (const { by } of dabs) await undoAsync(by);
        expect(rock.getSoilAtCoordinates(10, 0)).toBe("grass");
    }
});
