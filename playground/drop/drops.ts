// What the page does with dropped files. Nothing here touches the page itself.
import type { HeightmapOptions } from "../../src/index.js";

/** The panel's settings, for files that do not give their own scale. */
export interface DropSettings {
    width: number;
    maxHeight: number;
    encoding: HeightmapOptions["encoding"];
    modelWidth: number;
    /** `"auto"` goes by the way that the model's surface faces. */
    modelUp: "auto" | "y" | "z";
}

export interface Drop {
    files: readonly File[];
    /** The user's answers about these files. They take priority over the panel and the files' names. */
    answers: HeightmapOptions;
    settings: DropSettings;
}

export interface DropPage {
    /** Resolves to false if something else was asked for meanwhile. It rejects if the files cannot be shown. */
    showAsync(drop: Drop): Promise<boolean>;
    /** `questions` are the options to ask the user for. With none, the form is closed. */
    report(message: string, questions: readonly string[], values: HeightmapOptions): void;
}

export const DEFAULT_DROP_SETTINGS: DropSettings = {
    width: 8000,
    maxHeight: 1000,
    encoding: undefined,
    modelWidth: 400,
    modelUp: "auto",
};

/** Remembers the last drop that could be shown, separately from a refused one that is waiting for answers. */
export class Drops {
    private _settings = DEFAULT_DROP_SETTINGS;
    private _shown: Drop | undefined;
    private _loading: Drop | undefined;
    private _refused: { drop: Drop; questions: readonly string[] } | undefined;

    public constructor(private readonly _page: DropPage) {}

    public async dropAsync(files: readonly File[]): Promise<void> {
        if (files.length > 0) await this._tryAsync({ files, answers: {}, settings: this._settings });
    }

    /** Tries the refused files again. */
    public async answerAsync(answers: HeightmapOptions): Promise<void> {
        if (!this._refused) return;
        const { drop, questions } = this._refused;
        await this._tryAsync({ ...drop, answers: { ...drop.answers, ...answers } }, questions);
    }

    /** Reads the files that are loading, or else the last good ones, again. A new width also replaces the one that they gave. */
    public async changeAsync(changes: Partial<DropSettings>): Promise<void> {
        this._settings = { ...this._settings, ...changes };
        const current = this._loading ?? this._shown;
        if (!current) return;
        const answers = { ...current.answers };
        if ("width" in changes) answers.width = changes.width;
        if ("encoding" in changes) answers.encoding = changes.encoding;
        // Heights in metres were never given a range, and must not be multiplied by one.
        if ("maxHeight" in changes && answers.maxHeight !== undefined) answers.maxHeight = changes.maxHeight;
        await this._tryAsync({ files: current.files, answers, settings: this._settings });
    }

    /** Earlier questions stay in the form, so that a wrong answer can be put right. */
    private async _tryAsync(drop: Drop, asked: readonly string[] = []): Promise<void> {
        this._refused = undefined;
        this._loading = drop;
        this._page.report("", [], {});
        try {
            if (await this._page.showAsync(drop)) this._shown = drop;
        } catch (error) {
            // The user has moved on to other files.
            if (this._loading !== drop) return;
            const { message, options = [] } = error as Error & { options?: readonly string[] };
            const questions = [...new Set([...asked, ...options])];
            this._refused = { drop, questions };
            this._page.report(message, questions, { minHeight: 0, maxHeight: drop.settings.maxHeight, ...drop.answers });
        } finally {
            if (this._loading === drop) this._loading = undefined;
        }
    }
}
