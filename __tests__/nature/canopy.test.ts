import { expect, test } from "@jest/globals";
import { fitCrown } from "../../src/plugins/canopy/crown.js";
import { onBothEngines } from "../support/browser.js";

test("a crown is fitted to a cone, a ball on a pole, and a cylinder with vertices only at its ends", () => {
    const outline = (radiusAt) => Array.from({ length: 81 }, (_, step) => [radiusAt(step / 4), step / 4, 0]).flat();
    const cone = fitCrown([outline((y) => 5 - y / 4)]);
    const ball = fitCrown([outline((y) => (y < 10 ? 0.3 : Math.sqrt(25 - (y - 15) ** 2)))]);
    expect([cone.height, cone.radius, cone.widestAt < 2, cone.roundness < 0.1]).toEqual([20, 4, true, true]);
    expect([ball.height, ball.radius, ball.widestAt > 13, ball.roundness > 0.9]).toEqual([20, 4, true, true]);
    expect(fitCrown([[5, 0, 0, 5, 20, 0]]).widestAt).toBeGreaterThan(17);
});

onBothEngines("the canopy", (session) => {
    test("shades far ground as the sun moves, colours it beyond the trees, follows edits, and leaves nothing", async () => {
        const seen = await session.run(async () => {
            const { scene, engine, sun, camera, look, settle, project, create } = await stage({ width: 128, height: 72 });
            const soils = [...PLAIN.soils, { name: "paving", albedo: new B.Color3(0.7, 0.7, 0.7) }];
            const options = { ...PLAIN, soils, sun, shadows: { mapSize: 64, range: 100 }, staticShadows: false, preset: "low" };
            const terrain = await create(
                grid(33, 33, () => 0),
                { width: 1024 },
                options,
            );
            terrain.position.set(500, 40, -300);
            terrain.rotation.y = 1;
            const mesh = B.MeshBuilder.CreateCylinder("tree", { diameter: 16, height: 30, tessellation: 8 }, scene);
            mesh.position.y = 15;
            mesh.material = Object.assign(new B.StandardMaterial("leaves", scene), { diffuseColor: new B.Color3(0.1, 0.5, 0.1) });
            const lone = terrain.addScatter({ mesh, density: 1e-5, impostor: 50, range: 3000, thinFrom: 3000 });
            const [{ position: foot }] = await lone.getObjectsAsync(terrain.position, 400);

            // From straight above, at a height at which the view is 150 m across.
            const lookFrom = (height) => {
                camera.fov = 150 / height;
                look([foot.x, foot.y + height, foot.z - 0.01], foot.asArray());
            };
            const readAsync = async (...offsets) => {
                const picture = await settle(terrain);
                return offsets.map(([x, z]) => picture.at(...project([foot.x + x, foot.y, foot.z + z])));
            };
            const redsAsync = async (...offsets) => (await readAsync(...offsets)).map(([red]) => red);
            const seen: any = {};
            lookFrom(600);
            sun.direction.set(1, -1, 0);
            seen.high = await redsAsync([22, 0], [60, 0], [-22, 0], [22, 25]);
            sun.direction.set(0, -0.4, -1);
            seen.low = await redsAsync([0, -22], [0, -60], [0, 22], [22, 0]);
            sun.direction.set(1, -1, 0);
            seen.handover = [];
            for (const height of [70, 80, 90, 110]) {
                lookFrom(height);
                seen.handover.push(...(await redsAsync([22, 0])));
            }
            lookFrom(600);
            if (!engine.isWebGPU) await loseContext(engine);
            seen.restored = await redsAsync([22, 0], [-22, 0]);
            const readWidths = () =>
                engine.getLoadedTexturesCache().flatMap(({ label, width }) => (label === "canopy" ? width : []));
            seen.widths = readWidths();
            lone.castShadows = false;
            seen.off = await redsAsync([22, 0], [-22, 0]);

            // No tree of this layer is in range of the camera.
            const woods = terrain.addScatter({ mesh, density: 0.02, soils: ["grey"], impostor: 50, range: 200 });
            // Nature gives its layers a preset of their own.
            woods._preset = "default";
            lone.dispose();
            seen.woods = await readAsync([0, 0], [100, 0]);
            seen.widths.push(...readWidths());
            await terrain.paintAsync({ soil: "paving", center: foot, radius: 70 });
            seen.paved = await readAsync([0, 0], [125, 0]);
            woods.dispose();
            seen.gone = await readAsync([125, 0]);
            seen.textures = readWidths().length;
            return seen;
        });
        expect(session.problems.splice(0).filter((text) => !/context (lost|successfully restored)/.test(text))).toEqual([]);
        const shaded = (reds) => reds.map((red) => red < 0.7 * Math.max(...reds));
        expect(shaded(seen.high)).toEqual([true, false, false, false]);
        expect(shaded(seen.low)).toEqual([true, true, false, false]);
        for (const red of seen.handover) expect(Math.abs(red - seen.high[0])).toBeLessThan(14);
        expect(shaded(seen.restored)).toEqual([true, false]);
        expect(shaded(seen.off)).toEqual([false, false]);
        const isGreen = ([red, green]) => green > 2 * red;
        expect([seen.woods, seen.paved, seen.gone].map((colors) => colors.map(isGreen))).toEqual([
            [true, true],
            [false, true],
            [false],
        ]);
        expect(seen.widths).toEqual([704, 1408]);
        expect(seen.textures).toBe(0);
    });
});
