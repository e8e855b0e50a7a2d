import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { directionToSun, sunOf } from "../weather/sunDirection.js";
import { skyColorsOf } from "./skyColor.js";
import { directionAtHour, hourAtDirection } from "./sunPath.js";

const toSun = new Vector3();

/** Turns the sun to a time of day. This is the only change that the sky makes to a light. */
export class SunClock {
    /** The last hour that was set, the light's direction for it, and the direction that the host had given the light. */
    private _turn: { hour: number; direction: Vector3; original: Vector3 } | undefined;

    public constructor(private readonly _context: TerrainContext) {}

    /** The hour that was set, unless the host has turned the sun since. */
    public get givenHour(): number | undefined {
        const sun = sunOf(this._context);
        return !sun || this._turn?.direction.equals(sun.direction) ? this._turn?.hour : undefined;
    }

    public get hour(): number {
        const sun = sunOf(this._context);
        return this.givenHour ?? (sun ? hourAtDirection(directionToSun(sun, toSun)) : skyColorsOf(this._context).hour);
    }

    public set hour(hour: number) {
        const sun = sunOf(this._context);
        const direction = directionAtHour(
            hour,
            this._context.node.getScene().useRightHandedSystem,
            new Vector3(),
        ).negateInPlace();
        if (sun?.parent) Vector3.TransformNormalToRef(direction, Matrix.Invert(sun.parent.computeWorldMatrix(true)), direction);
        const original = this.givenHour === undefined ? (sun?.direction ?? direction).clone() : this._turn!.original;
        this._turn = { hour, direction, original };
        skyColorsOf(this._context).hour = hour;
        if (sun) sun.direction = direction.clone();
    }

    /** Turns the sun back, unless the host has turned it since. */
    public dispose(): void {
        const sun = sunOf(this._context);
        if (sun && this.givenHour !== undefined) sun.direction = this._turn!.original;
        this._turn = undefined;
    }
}
