import { PaintReader } from "../edit/paintReader.js";
import { NoisePlace, PatchNoise } from "./patchNoise.js";
import { RuleCover } from "./ruleCover.js";
import { AXES } from "./rules.js";
import { RuleTable } from "./ruleTable.js";
import { MAX_SOILS, type SoilMap, type SoilPlan } from "./soilPlan.js";

/** Metres across the largest bends of a ragged border. */
const RAGGED_SIZE = 60;

/** Combines paint, maps and rules into the soil ids and weights at one place. One instance is reused for every place. */
export class SoilMixer {
    /** The inputs, to be set before each `mix`: the place's value on each of `AXES` except noise, and its position. */
    public readonly site = new Float64Array(AXES.length);
    public readonly place = new NoisePlace();
    /** After `mix`, the first `count` entries are the soils present, and their weights, which add up to 1. */
    public readonly ids = new Uint8Array(MAX_SOILS);
    public readonly weights = new Float64Array(MAX_SOILS);
    public count = 0;
    /** After `mix`, what the maps multiply red, green and blue by. */
    public readonly tint = new Float64Array(3);
    private readonly _covers: RuleCover[];
    private readonly _table: RuleTable;
    private readonly _channels = new Float64Array(4);
    private readonly _hasSplat: boolean;
    /** A tile map's votes for each soil, followed by the votes for no soil. */
    private readonly _votes: Float64Array;
    private readonly _paint: PaintReader | undefined;
    private _uncovered = 1;

    public constructor(public readonly plan: SoilPlan) {
        const raggedness = new PatchNoise(RAGGED_SIZE, 0);
        this._covers = plan.rules.map((rule) => new RuleCover(rule, raggedness));
        this._table = new RuleTable(plan.rules);
        this._paint = plan.paint && new PaintReader(plan.paint);
        this._votes = new Float64Array(plan.looks.length + 1);
        this._hasSplat = plan.maps.some(({ kind }) => kind !== "tiles");
    }

    /** Applies the layers from the top down, and stops once the ground is fully covered. */
    public mix(): void {
        this.start();
        this.finish();
    }

    /**
     * The first half of `mix`. Before calling `finish`, the caller may add soils and multiply the tint. Its soils lie under the
     * paint, and over the maps and rules.
     */
    public start(): void {
        this.count = 0;
        this._uncovered = 1;
        this.tint[0] = 1;
        this.tint[1] = 1;
        this.tint[2] = 1;
        if (this.plan.paint?.dabs.length) this._paint!.read(this.place.x, this.site[1], this.place.z, this);
    }

    public finish(): void {
        const { site, place, plan } = this;
        if (plan.maps.length > 0) this._layMaps(place.x, place.z, plan.maps);
        const rules = this._table.rulesAt(site[0], site[1]);
        for (let index = 0; index < rules.length && this._uncovered > 0; index++) {
            const rule = this._covers[rules[index]];
            if (rule.read(site, place)) this.cover(rule.soil, rule.share);
        }
        this.cover(0, 1);
        if (this._hasSplat) this._undoSharpening();
    }

    /** The id with the most weight. */
    public get heaviest(): number {
        let best = 0;
        for (let index = 1; index < this.count; index++) if (this.weights[index] > this.weights[best]) best = index;
        return this.ids[best];
    }

    /** Takes the square root of the weights. The shader squares them, but a quarter in a splat map must be drawn as a quarter. */
    private _undoSharpening(): void {
        let total = 0;
        for (let index = 0; index < this.count; index++) {
            const weight = Math.sqrt(this.weights[index]);
            this.weights[index] = weight;
            total += weight;
        }
        for (let index = 0; index < this.count; index++) this.weights[index] /= total;
    }

    /** Covers this share of what is still uncovered. */
    public cover(soil: number, share: number): void {
        this.lay(soil, this._uncovered * share);
    }

    /** Covers this share of the whole. */
    public lay(soil: number, weight: number): void {
        this._add(soil, weight);
        this._uncovered -= weight;
    }

    private _add(soil: number, weight: number): void {
        if (weight <= 0) return;
        let index = 0;
        while (index < this.count && this.ids[index] !== soil) index++;
        if (index === this.count) {
            this.ids[this.count++] = soil;
            this.weights[index] = 0;
        }
        this.weights[index] += weight;
    }

    private _layMaps(x: number, z: number, maps: SoilMap[]): void {
        const channels = this._channels;
        let total = 0;
        for (let index = maps.length - 1; index >= 0; index--) {
            const map = maps[index];
            sampleMap(map, x, z, channels);
            if (map.kind === "tiles") {
                for (let channel = 0; channel < 3; channel++) this.tint[channel] *= channels[channel];
                this._layTiles(map, x, z);
            } else if (map.kind === "layers") {
                // As in Babylon's MixMaterial, the fourth layer is where the image is transparent.
                channels[3] = 1 - channels[3];
                for (let channel = 3; channel >= 0; channel--)
                    if (map.soils[channel] >= 0) this.cover(map.soils[channel], channels[channel]);
            } else {
                for (let channel = 0; channel < 4; channel++) if (map.soils[channel] >= 0) total += channels[channel];
            }
        }
        if (total === 0) return;
        for (const map of maps) {
            if (map.kind !== "weights") continue;
            sampleMap(map, x, z, channels);
            for (let channel = 0; channel < 4; channel++) {
                if (map.soils[channel] >= 0) this._add(map.soils[channel], (this._uncovered * channels[channel]) / total);
            }
        }
        this._uncovered = 0;
    }

    /**
     * Applies a tile map. Nine pixels vote, weighted by a quadratic B-spline that rounds their corners. The vote is then
     * sharpened.
     */
    private _layTiles({ pixels, columns, rows, ...area }: SoilMap, x: number, z: number): void {
        const u = ((x - area.x) / area.width) * columns;
        const v = ((z - area.z) / area.depth) * rows;
        const votes = this._votes.fill(0);
        for (let row = Math.floor(v) - 1; row <= v + 1; row++) {
            for (let column = Math.floor(u) - 1; column <= u + 1; column++) {
                const soil = pixels[4 * (within(row, rows) * columns + within(column, columns)) + 3];
                votes[Math.min(soil, votes.length - 1)] += spline(u - column - 0.5) * spline(v - row - 0.5);
            }
        }
        let total = 0;
        for (let soil = 0; soil < votes.length; soil++) {
            const cubed = votes[soil] * (votes[soil] * votes[soil]);
            votes[soil] = cubed;
            total += cubed;
        }
        for (let soil = 0; soil < votes.length - 1; soil++) this._add(soil, (this._uncovered * votes[soil]) / total);
        this._uncovered *= votes[votes.length - 1] / total;
    }
}

const within = (index: number, count: number): number => Math.min(Math.max(index, 0), count - 1);

function spline(offset: number): number {
    const distance = Math.abs(offset);
    return distance < 0.5 ? 0.75 - distance * distance : 0.5 * (1.5 - distance) ** 2;
}

/** Samples a map bilinearly, giving channels from 0 to 1. */
function sampleMap(map: SoilMap, x: number, z: number, result: Float64Array): void {
    const { pixels, columns, rows } = map;
    const u = within(((x - map.x) / map.width) * columns - 0.5, columns);
    const v = within(((z - map.z) / map.depth) * rows - 0.5, rows);
    const across = u - Math.floor(u);
    const down = v - Math.floor(v);
    const right = across > 0 ? 4 : 0;
    const below = down > 0 ? 4 * columns : 0;
    for (let channel = 0, at = 4 * (Math.floor(v) * columns + Math.floor(u)); channel < 4; channel++, at++) {
        const near = pixels[at] + across * (pixels[at + right] - pixels[at]);
        const far = pixels[at + below] + across * (pixels[at + below + right] - pixels[at + below]);
        result[channel] = (near + down * (far - near)) / 255;
    }
}
