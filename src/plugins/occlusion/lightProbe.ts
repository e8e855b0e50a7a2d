import { LocalRay, type Triple } from "../../core/exactSurface.js";
import { setUnit } from "../../core/mesh/hierarchy/soup.js";
import { Occluders } from "./occluders.js";

const RAYS = 16;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Measures how much light reaches a point of a prop, with rays that are spread by the cosine over its hemisphere. */
export class LightProbe {
    /** True if the last point lay inside the prop or the ground, where nobody sees it. */
    public wasHidden = false;
    private readonly _prop: Occluders;
    private readonly _ground: Occluders;
    private readonly _ray = new LocalRay();
    private readonly _across: Triple = new Float64Array(3);

    /** Both lists of triangles have nine numbers for each. `_transmittances` has one for each of the prop's. */
    public constructor(
        prop: Float32Array,
        private readonly _transmittances: Float32Array,
        ground: Float32Array,
        private readonly _contactRange: number,
    ) {
        this._prop = new Occluders(prop);
        this._ground = new Occluders(ground);
    }

    /**
     * Returns the share of light that arrives, from 0 to 1.
     * @param point Just off the surface.
     * @param normal A unit vector.
     * @param phase From 0 to 1. Points whose phases are evenly spread together cover the hemisphere evenly.
     * @param turn The angle of the first ray round the normal, in radians.
     */
    public measure(point: Triple, normal: Triple, phase: number, turn: number): number {
        this._ray.origin.set(point);
        const isBuried = this._isBuried();
        let light = 0;
        let hasEscaped = false;
        for (let index = 0; index < RAYS; index++) {
            this._aim(normal, Math.sqrt((index + phase) / RAYS), turn + index * GOLDEN_ANGLE);
            const pastProp = this._prop.lightAlong(this._ray, this._transmittances);
            if (pastProp === 0) continue;
            hasEscaped = true;
            // A buried point is lit as if it lay on the surface, since its colour spreads to the visible part of its triangle.
            light += pastProp * (isBuried ? Number(this._ray.direction[1] > 0) : this._lightPastGround());
        }
        this.wasHidden = isBuried || !hasEscaped;
        return light / RAYS;
    }

    /** Ground above hides the sky at any distance. Ground below reflects light, so it only darkens what is close to it. */
    private _lightPastGround(): number {
        const ray = this._ray;
        if (ray.direction[1] > 0) return Number(this._ground.cast(ray) === "none");
        ray.length = this._contactRange;
        this._ground.cast(ray);
        return ray.length / this._contactRange;
    }

    /** A point is buried if it has the underside of a floor above it, and no floor below it. */
    private _isBuried(): boolean {
        return this._castVertically(1) === "back" && this._castVertically(-1) !== "front";
    }

    private _castVertically(y: number): string {
        this._ray.direction.fill(0);
        this._ray.direction[1] = y;
        this._ray.length = Infinity;
        return this._ground.cast(this._ray);
    }

    /** `sine` is that of the ray's angle from the normal, and `bearing` its angle round the normal. */
    private _aim(normal: Triple, sine: number, bearing: number): void {
        const across = this._across;
        if (Math.abs(normal[1]) < 0.9) setUnit(across, 0, normal[2], 0, -normal[0]);
        else setUnit(across, 0, 0, -normal[2], normal[1]);
        const cosine = Math.sqrt(1 - sine * sine);
        const first = sine * Math.cos(bearing);
        const second = sine * Math.sin(bearing);
        for (let axis = 0; axis < 3; axis++) {
            const next = (axis + 1) % 3;
            const last = (axis + 2) % 3;
            const along = normal[next] * across[last] - normal[last] * across[next];
            this._ray.direction[axis] = cosine * normal[axis] + first * across[axis] + second * along;
        }
        this._ray.length = Infinity;
    }
}
