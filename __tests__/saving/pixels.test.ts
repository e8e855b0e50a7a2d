import { expect, test } from "@jest/globals";
import { onBothEngines } from "../support/browser.js";

onBothEngines("saves", (session) => {
    test("a saved graph draws its texture again", async () => {
        const colors = await session.run(async () => {
            const [{ Texture }, { TextureBlock }] = await Promise.all([extras.texture(), extras.textureBlock()]);
            const { create, look, settle, scene } = await stage({ width: 32, height: 32 });
            const terrain = await create(
                grid(33, 33, () => 0),
                {},
                { soils: plainSoils("red"), ...BARE },
            );
            look([0, 10, -2], [0, 0, 0]);
            const graph = terrain.material.clone("edited");
            const { rgb } = graph.getBlockByName("Fragment output");
            const uv = graph.getBlockByName("Screen depth").xy;
            rgb.connectedPoint.disconnectFrom(rgb);
            const texture = new Texture(
                image(4, 4, () => COLORS.cyan),
                scene,
            );
            wiring.wire(Object.assign(new TextureBlock("Picture"), { texture }), { uv }).rgb.connectTo(rgb);
            await terrain.setMaterialAsync(graph);
            const before = (await settle(terrain)).at(16, 16);
            const save = JSON.stringify(await terrain.serializeAsync());
            terrain.dispose();
            graph.dispose(false, true);
            return [before, (await settle(await T.TerrainSystem.ParseAsync(save, scene))).at(16, 16)].map(colorName);
        });
        expect(colors).toEqual(["cyan", "cyan"]);
    });

    session.testOnce("soil images that are absent or no images are reported, and the rest is drawn", async () => {
        const { reports, color, isKept } = await session.run(async () => {
            const { create, look, settle, scene } = await stage({ width: 32, height: 32 });
            const terrain = await create(
                grid(33, 33, () => 0),
                {},
                { soils: imageSoils("green", "red"), ...BARE },
            );
            look([0, 10, -2], [0, 0, 0]);
            const save = terrain.serialize();
            terrain.dispose();
            save.terrain.soils[0].normal = "data:text/html,<p>Not found";
            save.terrain.soils[1].albedo = "/absent.png";
            const again = await T.TerrainSystem.ParseAsync(save, scene);
            const reports = [];
            again.onErrorObservable.add(({ message }) => reports.push(message));
            const color = colorName((await settle(again)).at(16, 16));
            return { reports, color, isKept: JSON.stringify(again.serialize().terrain) === JSON.stringify(save.terrain) };
        });
        expect(reports).toEqual([
            expect.stringMatching(/albedo of soil "red".*404/),
            expect.stringMatching(/normal of soil "green"/),
        ]);
        expect([color, isKept]).toEqual(["green", true]);
        expect(session.problems.splice(0)).toEqual([expect.stringMatching(/404/)]);
    });
});
