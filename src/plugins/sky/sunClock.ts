import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { directionToSun, sunOf } from "../weather/sunDirection.js";
import { DEFAULT_HOUR, skyColorsOf } from "./skyColor.js";
import { directionAtHour, hourAtDirection } from "./sunPath.js";

/** What the skies have done to one sun. Several terrains can share it. */
interface Turn {
    hour: number;
    /** The light's direction for that hour, and the one that the host had given it. */
    direction: Vector3;
    original: Vector3;
    clocks: Set<SunClock>;
}

const turns = new WeakMap<DirectionalLight, Turn>();
const toSun = new Vector3();

/** A sun's last turn, unless the host has turned it since. */
function turnOf(sun: DirectionalLight): Turn | undefined {
    const turn = turns.get(sun);
    return turn?.direction.equals(sun.direction) ? turn : undefined;
}

/** Turns the sun to a time of day. This is the only change that the sky makes to a light. */
export class SunClock {
    /** An hour that was set while the scene had no sun. */
    private _waitingHour: number | undefined;

    public constructor(private readonly _context: TerrainContext) {}

    /** The hour that was set, unless the host has turned the sun since. */
    public get givenHour(): number | undefined {
        const sun = sunOf(this._context);
        return this._waitingHour ?? (sun && turnOf(sun)?.hour);
    }

    public get hour(): number {
        const sun = sunOf(this._context);
        return this.givenHour ?? (sun ? hourAtDirection(directionToSun(sun, toSun)) : skyColorsOf(this._context).hour);
    }

    public set hour(hour: number) {
        skyColorsOf(this._context).hour = hour;
        const sun = sunOf(this._context);
        this._waitingHour = sun ? undefined : hour;
        if (!sun) return;
        const turn = turnOf(sun) ?? { hour, direction: new Vector3(), original: sun.direction.clone(), clocks: new Set() };
        const { direction } = turn;
        directionAtHour(hour, sun.getScene().useRightHandedSystem, direction).negateInPlace();
        if (sun.parent) Vector3.TransformNormalToRef(direction, Matrix.Invert(sun.parent.computeWorldMatrix(true)), direction);
        turn.hour = hour;
        turn.clocks.add(this);
        turns.set(sun, turn);
        sun.direction = direction.clone();
    }

    /** Once a frame. A game may make its sun after it has added the sky, or opened a save. */
    public update(): void {
        if (this._waitingHour !== undefined && sunOf(this._context)) this.hour = this._waitingHour;
    }

    /** Turns the sun back, unless the host has turned it since, or another sky has set its hour too. */
    public dispose(): void {
        skyColorsOf(this._context).hour = DEFAULT_HOUR;
        const sun = sunOf(this._context);
        const turn = sun && turnOf(sun);
        if (!turn?.clocks.delete(this) || turn.clocks.size > 0) return;
        sun!.direction = turn.original;
    }
}
