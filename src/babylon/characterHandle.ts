// Nothing leads from a character controller's body to the controller. But after each move the controller copies its own
// position, the very vector that it moves, into its body's node. So that one node's `position.copyFrom` is wrapped, until `dispose`.
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";

/** Metres that a controller may go in one move and not count as teleported. */
const ONE_MOVE = 2;

/** The handles on each node's position: one for each terrain with physics. */
const handlesOf = new WeakMap<Vector3, Set<CharacterHandle>>();

/** A way to move a character controller that the game has not handed over. */
export class CharacterHandle {
    /** The controller's own position, once it has moved. */
    private _own: Vector3 | undefined;
    /** Metres that its node was lifted while `_own` was still unknown. */
    private _pendingLift = 0;

    public constructor(private readonly _nodePosition: Vector3) {
        const handles = handlesOf.get(_nodePosition) ?? new Set();
        handlesOf.set(_nodePosition, handles.add(this));
        _nodePosition.copyFrom = (own: Vector3) => {
            for (const handle of handles) handle._onMove(own);
            return _nodePosition.set(own.x, own.y, own.z);
        };
    }

    public lift(metres: number): void {
        this._nodePosition.y += metres;
        if (this._own) this._own.y += metres;
        else this._pendingLift += metres;
    }

    public dispose(): void {
        const handles = handlesOf.get(this._nodePosition)!;
        handles.delete(this);
        if (handles.size === 0) Reflect.deleteProperty(this._nodePosition, "copyFrom");
    }

    private _onMove(own: Vector3): void {
        const { x, y, z } = this._nodePosition;
        const isStillBuried =
            own.y < y && own.y > y - this._pendingLift - ONE_MOVE && Math.hypot(own.x - x, own.z - z) < ONE_MOVE;
        if (this._pendingLift > 0 && isStillBuried) own.y = y;
        this._own = own;
        this._pendingLift = 0;
    }
}
