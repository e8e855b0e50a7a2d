// Dragging a point of a road, and opening a save that has many roads. Each runs in a fresh page.
import type { ChunkNode } from "../src/core/tree/chunkNode.js";
import { TerrainSystem, type TerrainFeature } from "../src/index.js";
import { contextOf } from "./context.js";
import { createGroundAsync, featuresElsewhere, ROAD_WIDTH, ROAD_Z, roadAlong, type GroundName } from "./featureScenes.js";
import { median, pause, Stage, type StageOptions } from "./stage.js";

export interface FeatureCaseOptions extends StageOptions {
    ground: GroundName;
    /** Also drags the road among 1,000 other features. */
    isCrowded?: boolean;
}

const FRAME_MS = 1000 / 60;
const WARM_FRAMES = 90;
const DRAG_FRAMES = 90;
const SINGLE_MOVES = 5;
const BAKED_MOVES = 3;
const OPENINGS = 3;

/** To and fro over 15 m, at half a metre a frame. */
const shiftAt = (frame: number): number => Math.abs((frame % 60) - 30) / 2;

/** Renders at 60 Hz, and times each edit from its call to the end of the first frame whose chunks in view all show it. */
class Player {
    private _due = performance.now();
    private _watched: { calledAt: number; edits: Map<ChunkNode, number>; resolve(wait: number): void }[] = [];

    public constructor(
        private readonly _stage: Stage,
        private readonly _terrain: TerrainSystem,
    ) {}

    /** Frames must go on meanwhile. */
    public async timeAsync(editAsync: () => Promise<unknown>): Promise<number> {
        const calledAt = performance.now();
        await editAsync();
        const [{ frustum }] = contextOf(this._terrain).renderer.cameras.views;
        const inView = this._nodesInUse().filter((node) => frustum.distanceBeside(node.bounds) === 0);
        const behind = inView.filter((node) => node.hasVisibleEdit || node.isUrgent);
        const edits = new Map(behind.map((node) => [node, node.wanted.edit]));
        return new Promise((resolve) => this._watched.push({ calledAt, edits, resolve }));
    }

    public async frameAsync(): Promise<void> {
        this._due = Math.max(this._due + FRAME_MS, performance.now());
        await pause(this._due - performance.now());
        this._stage.render();
        this._watched = this._watched.filter(({ calledAt, edits, resolve }) => {
            const isShown = [...edits].every(([node, edit]) => !node.chunk || node.built.edit >= edit);
            if (isShown) resolve(performance.now() - calledAt);
            return !isShown;
        });
    }

    /** Renders until a promise has resolved, and the terrain has nothing left to do. */
    public async playAsync<Result>(promise: Promise<Result>): Promise<Result> {
        let hasEnded = false;
        const ending = promise.finally(() => {
            hasEnded = true;
        });
        while (!hasEnded || this._terrain.stats.pending > 0) await this.frameAsync();
        return ending;
    }

    private _nodesInUse(nodes: readonly ChunkNode[] = contextOf(this._terrain).renderer.tree.roots): ChunkNode[] {
        return nodes.flatMap((node) => [node, ...(node.isSplit ? this._nodesInUse(node.children) : [])]);
    }
}

/** Milliseconds until each move shows. The marks enclose the same frames without and with the drag, for the driver's CPU time. */
export async function dragRoad(options: FeatureCaseOptions): Promise<Record<string, number>> {
    const stage = await Stage.OpenAsync(options);
    const terrain = await createGroundAsync(options.ground, stage);
    const road = await terrain.addFeatureAsync(roadAlong(ROAD_Z));
    await lookAtRoadAsync(stage, terrain, road);
    const player = new Player(stage, terrain);
    const moveAsync = (shift: number): Promise<number> => player.timeAsync(() => road.updateAsync(roadAlong(ROAD_Z, shift)));
    const dragAsync = async (frames: number, mark: string): Promise<number[]> => {
        const waits: Promise<number>[] = [];
        terrain.beginStroke();
        performance.mark(`${mark} from`);
        for (let frame = 0; frame < frames; frame++) {
            waits.push(moveAsync(shiftAt(frame)));
            await player.frameAsync();
        }
        performance.mark(`${mark} to`);
        terrain.endStroke();
        return player.playAsync(Promise.all(waits));
    };
    const restAsync = async (mark: string): Promise<void> => {
        performance.mark(`${mark} from`);
        for (let frame = 0; frame < DRAG_FRAMES; frame++) await player.frameAsync();
        performance.mark(`${mark} to`);
    };

    await dragAsync(WARM_FRAMES, "warm");
    const singles: number[] = [];
    for (let move = 0; move < SINGLE_MOVES; move++) singles.push(await player.playAsync(moveAsync(5 + 10 * (move % 2))));
    await restAsync("idle");
    const alone = await dragAsync(DRAG_FRAMES, "drag");
    const results = {
        frames: DRAG_FRAMES,
        single: median(singles),
        wait: median(alone),
        slowWait: alone.toSorted((a, b) => a - b)[Math.floor(0.95 * DRAG_FRAMES)],
        baked: await moveBakedRoadAsync(terrain, road, player),
    };
    if (!options.isCrowded) return results;
    await player.playAsync(Promise.all(featuresElsewhere().map((feature) => terrain.addFeatureAsync(feature))));
    await restAsync("crowdedIdle");
    return { ...results, crowdedWait: median(await dragAsync(DRAG_FRAMES, "crowdedDrag")) };
}

async function lookAtRoadAsync(stage: Stage, terrain: TerrainSystem, road: TerrainFeature): Promise<void> {
    const { scene, engine } = stage;
    const middle = road.getPointAt(0.5);
    await terrain.addFocus(middle, 100).whenReadyAsync();
    const y = Math.max(middle.y, terrain.getHeightAtCoordinates(middle.x, middle.z - 90)!) + 60;
    stage.look([[middle.x, y, middle.z - 90], middle.asArray()]);
    await terrain.whenSettledAsync();
    // Drawing in software would set the pace and take the workers' cores, so a frame does all but the draw calls themselves.
    scene.onBeforeDrawPhaseObservable.add(() => engine.enableScissor(0, 0, 1, 1));
    await stage.settleAsync(terrain);
    engine.drawElementsType = () => {};
}

/** The same move with brushes: undo the road, level a path, and paint along it. It is given the feature's profile for nothing. */
async function moveBakedRoadAsync(terrain: TerrainSystem, road: TerrainFeature, player: Player): Promise<number> {
    const lines = [];
    for (const shift of [5, 15]) {
        await road.updateAsync(roadAlong(ROAD_Z, shift));
        // Dabs that lie any farther apart leave a scalloped edge.
        const count = Math.ceil(road.length! / (ROAD_WIDTH / 2));
        lines.push(Array.from({ length: count + 1 }, (_, index) => road.getPointAt(index / count)));
    }
    await road.updateAsync({ isEnabled: false });
    const bakeAsync = (line: { x: number; y: number; z: number }[]): Promise<unknown> => {
        terrain.beginStroke();
        const levelling = terrain.flattenPathAsync({ points: line.filter((_, index) => index % 2 === 0), width: ROAD_WIDTH });
        const dabs = line.map((center) => terrain.paintAsync({ center, radius: ROAD_WIDTH / 2, hardness: 0.9, soil: "gravel" }));
        terrain.endStroke();
        return Promise.all([levelling, ...dabs]);
    };
    await player.playAsync(bakeAsync(lines[1]));
    const waits: number[] = [];
    for (let move = 0; move < BAKED_MOVES; move++) {
        const line = lines[move % 2];
        waits.push(await player.playAsync(player.timeAsync(() => Promise.all([terrain.undoAsync(), bakeAsync(line)]))));
    }
    await player.playAsync(Promise.all([terrain.undoAsync(), road.updateAsync({ isEnabled: true })]));
    return median(waits);
}

/** Milliseconds to first ground from a save with no features and with 100 km of road, and what 2 km of road add to a save. */
export async function openRoads(options: FeatureCaseOptions): Promise<Record<string, number>> {
    const stage = await Stage.OpenAsync(options);
    stage.look([
        [0, 900, -1500],
        [0, 0, 0],
    ]);
    const terrain = await createGroundAsync(options.ground, stage);
    const bare = JSON.stringify(await terrain.serializeAsync());
    await Promise.all(Array.from({ length: 50 }, (_, index) => terrain.addFeatureAsync(roadAlong(index * 56 - 1400))));
    const withRoads = JSON.stringify(await terrain.serializeAsync());
    terrain.dispose();
    const openAsync = async (save: string): Promise<number> => {
        const start = performance.now();
        performance.mark("open from");
        const opened = await TerrainSystem.ParseAsync(save, stage.scene);
        performance.mark("open to");
        const wait = performance.now() - start;
        opened.dispose();
        return wait;
    };
    const bareWaits: number[] = [];
    const roadWaits: number[] = [];
    for (let opening = 0; opening < OPENINGS; opening++) {
        bareWaits.push(await openAsync(bare));
        roadWaits.push(await openAsync(withRoads));
    }
    return { bare: median(bareWaits), withRoads: median(roadWaits), bytes: (withRoads.length - bare.length) / 50 };
}
