import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { copyData } from "../../core/copyData.js";
import type { GroundChange } from "../../core/groundChange.js";
import { checkMarkOptions } from "../../core/scatter/markRule.js";
import { resolveSettings } from "../../core/settings.js";
import type { View } from "../../core/tree/view.js";
import type { RenderPass } from "../../rendering/terrainRenderer.js";
import { canDraw } from "../../scene/canDraw.js";
import { settingRow, text, type InspectorRow } from "../../terrain/inspectorRows.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import { contextOf } from "../contextOf.js";
import { presetOf } from "../effects/preset.js";
import { GrassRenderer } from "./drawing/grassRenderer.js";
import { findGrassySoils } from "./grassySoils.js";
import {
    checkGrassOptions,
    checkGrassSoils,
    GRASS_PRESETS,
    GRASS_SETTINGS,
    MARK_OPTION_NAMES,
    SETTING_NAMES,
    type GrassMarkOptions,
    type GrassOptions,
    type GrassSettings,
} from "./settings.js";
import { GrassTiles } from "./streaming/grassTiles.js";
import { TerrainGrass, type GrassOwner } from "./terrainGrass.js";

/** The grass of one terrain: its settings, and where there is a canvas, its tiles and their renderer. */
export class Grass implements TerrainPlugin, GrassOwner {
    public readonly settings: GrassSettings;
    public readonly handle: TerrainGrass;
    public soils: readonly string[];
    public markRule = checkMarkOptions("Grass", {});
    private _markOptions: GrassMarkOptions = {};
    /** Whether the user has named the soils. If not, a save leaves them out, and they are chosen again when it is opened. */
    private _hasNamedSoils = false;
    private readonly _tiles: GrassTiles | undefined;
    private readonly _renderer: GrassRenderer | undefined;

    public constructor(
        private readonly _context: TerrainContext,
        saved: GrassOptions = {},
    ) {
        const { atlas } = _context.soils;
        this.settings = resolveSettings(GRASS_SETTINGS, GRASS_PRESETS[presetOf(_context)]);
        this.handle = new TerrainGrass(this);
        this.soils = Object.freeze(findGrassySoils(atlas.soils, atlas._looks));
        this.apply(saved);
        if (!canDraw(_context.node.getScene())) return;
        this._tiles = new GrassTiles(_context, this);
        this._renderer = new GrassRenderer(_context, this.settings, this._tiles);
    }

    public get terrainSoils(): readonly string[] {
        return this._context.soils.names;
    }

    public get blades(): number {
        return this._renderer?.blades ?? 0;
    }

    public get pending(): number {
        return this._tiles?.pending ?? 0;
    }

    public get bytes(): number {
        return (this._tiles?.bytes ?? 0) + (this._renderer?.bytes ?? 0);
    }

    /** Changes the options that are given, which `checkGrassOptions` has passed. */
    public apply(options: GrassOptions): void {
        if (options.soils) this.handle.soils = options.soils;
        if (options.preset) Object.assign(this.settings, GRASS_PRESETS[options.preset]);
        for (const name of SETTING_NAMES) this.settings[name] = options[name] ?? this.settings[name];
        // An option that is given as undefined goes back to its default.
        const given = MARK_OPTION_NAMES.filter((name) => name in options).map((name) => [name, options[name]]);
        if (given.length === 0) return;
        this._markOptions = copyData({ ...this._markOptions, ...Object.fromEntries(given) });
        this.markRule = checkMarkOptions("Grass", this._markOptions);
        this._tiles?.invalidate({ kind: "rules", boxes: [] });
    }

    public setSoils(soils: readonly string[]): void {
        this.soils = Object.freeze([...soils]);
        this._hasNamedSoils = true;
        this._tiles?.invalidate({ kind: "rules", boxes: [] });
    }

    public update(views: readonly View[], deadline: number): void {
        this._tiles?.update(views, deadline);
        this._renderer?.update();
    }

    public afterChange(change: GroundChange): void {
        this._tiles?.invalidate(change);
    }

    public gather(pass: RenderPass, meshes: AbstractMesh[]): void {
        if (pass === "camera") this._renderer?.showToCamera(meshes);
        else this._renderer?.showToMirror(meshes);
    }

    public save(): GrassOptions {
        const options = { ...this.settings, ...this._markOptions };
        return this._hasNamedSoils ? { ...options, soils: [...this.soils] } : options;
    }

    public inspect(): InspectorRow[] {
        const soilRow = (name: string): InspectorRow => ({
            kind: "switch",
            label: `Grows on ${name}`,
            value: this.soils.includes(name),
            change: (grows) =>
                this.setSoils(this.terrainSoils.filter((soil) => (soil === name ? grows : this.soils.includes(soil)))),
        });
        return [
            ...SETTING_NAMES.map((name) => settingRow(this.handle, name, GRASS_SETTINGS[name])),
            ...this.terrainSoils.map(soilRow),
            text("Blades", this.blades),
        ];
    }

    /** A second call must not remove grass that has been added since. */
    public leaveTerrain(): void {
        const { plugins } = this._context;
        if (plugins.find(GrassPlugin) === this) plugins.remove(GrassPlugin);
    }

    public dispose(): void {
        this._renderer?.dispose();
        this._tiles?.dispose();
    }
}

export const GrassPlugin: PluginType<Grass, GrassOptions> & { addAsync: typeof addAsync } = {
    name: "terrain.grass",
    read(data) {
        checkGrassOptions(data as GrassOptions);
        return data as GrassOptions;
    },
    create: (context, saved) => new Grass(context, saved),
    addAsync,
};

/** The options are checked first, so that bad ones add and change nothing. */
async function addAsync(terrain: TerrainSystem, options: GrassOptions = {}): Promise<TerrainGrass> {
    checkGrassOptions(options);
    await terrain.whenLoadedAsync();
    if (options.soils) checkGrassSoils(options.soils, contextOf(terrain).soils.names);
    const grass = terrain.use(GrassPlugin);
    grass.apply(options);
    return grass.handle;
}
