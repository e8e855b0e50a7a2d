import { describe, expect, test } from "@jest/globals";
import { contextOf } from "../../bench/context.js";
import { TerrainSystem, TilesSource } from "../../src/index.js";
import { pause, useNullScene } from "../support/nullScene.js";
import { grid, rough } from "../support/terrains.js";
import { bakeAsync, FAULTS, until, useServer } from "../tiles/support.js";

const host = useNullScene();
const treeOf = (terrain) => contextOf(terrain).renderer.tree;
const descendants = (nodes) => nodes.flatMap((node) => [node, ...descendants(node.children ?? [])]);
const draftsOf = (terrain) => descendants(treeOf(terrain).roots).filter((node) => node.chunk && node.draft);
const chosenOf = (terrain): any[] => treeOf(terrain).selection.chosen.toArray();
const areaOf = (nodes) => nodes.reduce((sum, { bounds }) => sum + (bounds.maxX - bounds.minX) * (bounds.maxZ - bounds.minZ), 0);

/** Renders frames until the terrain has settled, and checks the chosen nodes of each. */
async function watchAsync(terrain, check) {
    do {
        host.scene.render();
        check(chosenOf(terrain));
        await pause(2);
    } while (!treeOf(terrain).isSettled);
}

describe("a heightfield", () => {
    const MAP = grid(1025, 1025, rough);
    const openAsync = () => host.heightmap(MAP, { width: 1024 }, { texelPixels: 1 });
    const lookFrom = (height) => host.look([-200, height, -201], [-200, 0, -200]);

    test("draws no draft once settled, nor while the camera backs away", async () => {
        lookFrom(150);
        const terrain = await openAsync();
        await host.settle(terrain);
        expect(draftsOf(terrain).length).toBeGreaterThan(0);
        expect(draftsOf(terrain).filter((node) => !node.isSplit)).toEqual([]);
        expect(draftsOf(terrain).filter((node) => node.data.surface)).toEqual([]);

        const wasDraft = draftsOf(terrain);
        lookFrom(3000);
        await watchAsync(terrain, (chosen) => expect(chosen.filter((node) => node.draft)).toHaveLength(0));
        expect(chosenOf(terrain).some((node) => wasDraft.includes(node))).toBe(true);
    });

    test("has the same pages under a draft as under a full chunk", async () => {
        const pagesAfterAsync = async (heights) => {
            lookFrom(heights[0]);
            const terrain = await openAsync();
            for (const height of heights) {
                lookFrom(height);
                await host.settle(terrain);
            }
            const node = descendants(treeOf(terrain).roots).find(({ square }) => square.size === 256);
            const result = { draft: node.parent.draft, images: node.data.surface.images };
            terrain.dispose();
            return result;
        };
        const atOnce = await pagesAfterAsync([150]);
        const slowly = await pagesAfterAsync([3000, 150]);
        expect([atOnce.draft, slowly.draft]).toEqual(["coarse", undefined]);
        for (const name of Object.keys(atOnce.images))
            expect(Buffer.compare(atOnce.images[name].pixels, slowly.images[name].pixels)).toBe(0);
    });

    test("builds level after level with no frame in between", async () => {
        lookFrom(150);
        const terrain = await openAsync();
        await until(() => descendants(treeOf(terrain).roots).some((node) => node.depth === 3 && node.data));
        expect(terrain.stats.chunks).toBe(1);
    });
});

describe("baked tiles", () => {
    const server = useServer();
    const baking = bakeAsync();
    const middleTiles = () => server.requests.filter((url) => /\/r\w\.glb/.test(url));
    const lookFrom = (height) => host.look([-40, height, 15], [-40, 0, 16]);
    const isCovered = (chosen) => {
        expect(chosen.filter((node) => node.draft)).toHaveLength(0);
        expect(areaOf(chosen)).toBeCloseTo(64 ** 2, 0);
    };

    /** From here the middle level is a little too coarse. */
    async function openAsync() {
        server.files = (await baking).files;
        lookFrom(600);
        return TerrainSystem.CreateAsync("terrain", { source: new TilesSource(server.url) }, host.scene);
    }

    test("a level that would not be drawn is fetched only when the camera backs away", async () => {
        const terrain = await openAsync();
        await watchAsync(terrain, isCovered);
        expect([chosenOf(terrain).length, middleTiles().length]).toEqual([16, 0]);
        lookFrom(1700);
        await watchAsync(terrain, isCovered);
        expect([chosenOf(terrain).length, middleTiles().length]).toEqual([4, 4]);
    });

    test("if that fetch fails, the finer tiles stay", async () => {
        const terrain = await openAsync();
        terrain.onErrorObservable.add(() => {});
        await host.settle(terrain);
        server.faultOf = () => FAULTS[404];
        lookFrom(1700);
        await watchAsync(terrain, isCovered);
        expect(chosenOf(terrain)).toHaveLength(16);
    });

    test("a skipped tile takes the place of a child that fails", async () => {
        server.faultOf = (name) => (name === "tiles/raa.glb" ? FAULTS[404] : FAULTS.slow);
        const terrain = await openAsync();
        terrain.onErrorObservable.add(() => {});
        await watchAsync(terrain, isCovered);
        expect([chosenOf(terrain).length, middleTiles()]).toEqual([13, ["/world/tiles/ra.glb"]]);
    });

    test("a lower budget is met, with the skipped tiles fetched for it", async () => {
        const terrain = await openAsync();
        const { geometryBytes } = await host.settle(terrain);
        terrain.memoryBudgetMB = geometryBytes / 2e6;
        await watchAsync(terrain, isCovered);
        expect(terrain.stats.overBudget).toBe(true);
        expect(terrain.stats.geometryBytes).toBeLessThanOrEqual(geometryBytes / 2);
        expect(chosenOf(terrain).length).toBeGreaterThan(1);
    });
});
