import { BLOCK_PLACES } from "./placeBlock.js";
import { RuleTable } from "./ruleTable.js";
import { SoilMixer } from "./soilMixer.js";

/** Mixes soils for one place at a time. No other places share the cost of ruling rules out, so a table does that. */
export class PointMixer extends SoilMixer {
    private readonly _table = new RuleTable(this.plan.rules);

    /** The id with the most weight. */
    public get heaviest(): number {
        let best = 0;
        for (let index = 1; index < this.count; index++)
            if (this.weights[index * BLOCK_PLACES] > this.weights[best * BLOCK_PLACES]) best = index;
        return this.ids[best];
    }

    protected override _candidates(): readonly number[] {
        const { site } = this.block;
        return this._table.rulesAt(site[0].least, site[1].least);
    }
}
