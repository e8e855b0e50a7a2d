// Grows branches towards given points. Each leaves the wood that is already there at the place that costs least, where the cost
// is the new length plus a share of the way from the root. That share is the cosine of the angle at which branches fork.
import type { Between } from "../arithmetic.js";
import { headingAt, type Branch, type Joint } from "./skeleton.js";
import { add, distance, mix, randomDirection, UP, type Vector } from "./vector.js";

export interface Habit {
    /** The cosine of the angle between a branch and its parent. */
    forkCosine: number;
    /** Nothing branches off below this height. */
    clearHeight: number;
    /** Metres from one bend of a limb to the next. */
    step: number;
    /** How far a bend strays, as a share of the step. */
    crookedness: number;
    /** How far the middle of a branch lies above the straight line, as a share of its length. If negative, it sags. */
    arch: number;
}

interface GrownJoint extends Joint {
    parent: GrownJoint | undefined;
    heading: Vector;
    /** Metres of wood from the root. */
    way: number;
    /** The number of tips that it carries. */
    load: number;
}

export class Branching {
    private readonly _branches: (Branch & { joints: GrownJoint[] })[] = [];
    private readonly _forks: GrownJoint[] = [];

    public constructor(
        private readonly _habit: Habit,
        private readonly _between: Between,
    ) {}

    public addTrunk(points: Vector[], flare: number): void {
        this._branches.push({ joints: this._join(points, undefined), flare });
    }

    /** Grows a branch to `target`, and returns its points. */
    public reach(target: Vector): Vector[] {
        const { step, crookedness, arch } = this._habit;
        const fork = this._cheapestFork(target);
        const length = distance(fork.position, target);
        const steps = Math.max(Math.round(length / step), 2);
        const halfway = add(mix(fork.position, target, 0.5), fork.heading, 0.08 * length);
        const control = add(halfway, UP, 2 * arch * length);
        const points = [fork.position];
        for (let index = 1; index < steps; index++) {
            const share = index / steps;
            const onCurve = mix(mix(fork.position, control, share), mix(control, target, share), share);
            points.push(add(onCurve, randomDirection(this._between), (crookedness * length) / steps));
        }
        points.push(target);
        this._branches.push({ joints: this._join(points, fork) });
        return points;
    }

    /** Gives each joint the cross-section that its tips need, as Leonardo's rule has it, and returns the branches. */
    public finish(trunkRadius: number): Branch[] {
        const mostLoad = Math.max(...this._branches.map(({ joints }) => joints[0].load));
        for (const { joints, flare } of this._branches) {
            for (const joint of joints) {
                // A bare trunk carries the same load all the way up, but still tapers.
                const taper = 1 / (1 + 0.035 * joint.way);
                joint.radius = trunkRadius * taper * Math.sqrt(joint.load / mostLoad);
            }
            if (flare === undefined) joints[0].radius *= 1.25;
        }
        return this._branches;
    }

    private _cheapestFork(target: Vector): GrownJoint {
        let cheapest = this._forks[0];
        let leastCost = Infinity;
        for (const fork of this._forks) {
            const cost = distance(fork.position, target) + this._habit.forkCosine * fork.way;
            if (cost >= leastCost) continue;
            cheapest = fork;
            leastCost = cost;
        }
        return cheapest;
    }

    private _join(points: Vector[], fork: GrownJoint | undefined): GrownJoint[] {
        let parent = fork;
        const joints = points.map((position, index) => {
            const way = parent ? parent.way + distance(parent.position, position) : 0;
            parent = { position, radius: 0, parent, heading: headingAt(points, index), way, load: 0 };
            return parent;
        });
        for (let joint = parent; joint; joint = joint.parent) joint.load++;
        this._forks.push(...joints.slice(1).filter(({ position }) => position[1] >= this._habit.clearHeight));
        return joints;
    }
}
