/** An axis-aligned box in the terrain's own space, in metres. */
export class Box {
    public constructor(
        public minX = Infinity,
        public minY = Infinity,
        public minZ = Infinity,
        public maxX = -Infinity,
        public maxY = -Infinity,
        public maxZ = -Infinity,
    ) {}

    public copyFrom(other: Extent): this {
        this.minX = other.minX;
        this.minY = other.minY;
        this.minZ = other.minZ;
        this.maxX = other.maxX;
        this.maxY = other.maxY;
        this.maxZ = other.maxZ;
        return this;
    }

    /** Grows the box until it holds `other`. */
    public include(other: Extent): void {
        if (other.minX < this.minX) this.minX = other.minX;
        if (other.minY < this.minY) this.minY = other.minY;
        if (other.minZ < this.minZ) this.minZ = other.minZ;
        if (other.maxX > this.maxX) this.maxX = other.maxX;
        if (other.maxY > this.maxY) this.maxY = other.maxY;
        if (other.maxZ > this.maxZ) this.maxZ = other.maxZ;
    }

    public grow(metres: number): this {
        return this.copyFrom(
            new Box(
                this.minX - metres,
                this.minY - metres,
                this.minZ - metres,
                this.maxX + metres,
                this.maxY + metres,
                this.maxZ + metres,
            ),
        );
    }

    /** True if the two share some volume. */
    public overlaps(other: Extent): boolean {
        const isLevel = this.minY < other.maxY && other.minY < this.maxY;
        return isLevel && this.minX < other.maxX && other.minX < this.maxX && this.minZ < other.maxZ && other.minZ < this.maxZ;
    }

    /** True if the two overlap or share a border, seen from above. */
    public touchesFromAbove(other: Extent): boolean {
        return boxesTouch(this, other);
    }
}

/** A box as plain data, as it arrives from a worker. */
export type Extent = Pick<Box, "minX" | "minY" | "minZ" | "maxX" | "maxY" | "maxZ">;

/** A rectangle seen from above. */
export type Footprint = Pick<Extent, "minX" | "maxX" | "minZ" | "maxZ">;

/** True if the two overlap or share a border, seen from above. */
export function boxesTouch(a: Footprint, b: Footprint): boolean {
    return a.minX <= b.maxX && b.minX <= a.maxX && a.minZ <= b.maxZ && b.minZ <= a.maxZ;
}
