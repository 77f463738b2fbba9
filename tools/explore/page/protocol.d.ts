// What the page asks of ts-explore, and what it gets. Tables are objects of equally long arrays.

/** A string of digits only beyond 2^53, where a number would be rounded. */
export type Int = number | string;
/** By the column's type: an Int; a real, "Inf" or "-Inf"; or text. Null is missing. */
export type Value = number | string | null;
/** On a grid, the digits of y * width + x. In a graph, one of the map's `nodes.place`. */
export type Place = string;
export type ValueType = "integer" | "real" | "text";

export interface ListedRun {
    index: number;
    label: string;
    algorithm: string;
    heuristic: string;
    method: string;
    domain: string;
    problem: string;
    status: string;
    reason: string;
    visits: Int;
    expanded: Int;
    generated: Int | null;
    iterations: Int;
    cost: Value;
    length: number | null;
    seconds: number | null;
    max_depth: number;
    filtered: boolean;
    has_visits: boolean;
    /** A ts-filter command that writes this run, to which options may be added. */
    source: string;
}

export interface RunList {
    total: number;
    searches: string[];
    runs: ListedRun[];
}

export interface Column {
    name: string;
    expression: string;
    type: ValueType;
}

export interface RunFacts {
    width: number;
    first: Int | null;
    last: Int | null;
    most_depth: number;
    depth_first: boolean;
    has_depths: boolean;
    outcomes: string[];
    columns: Column[];
    iterations: { index: number[]; first: Int[]; threshold: Value[] };
    iteration_count: number;
    solutions: { visit: (Int | null)[]; cost: Value[] };
    solution: Int | null;
    board: string | null;
    has_map: boolean;
    replayed: boolean;
}

/**
 * Nodes in preorder. Each takes `size` units from `position`: the first for itself, and the rest for
 * its children. A cell with no visit is a lump of neighbouring subtrees too small to be listed.
 */
export interface Cells {
    position: number[];
    size: number[];
    visit: (Int | null)[];
    row: number[];
    outcome: number[];
    /** 0 for an ancestor whose own visit is outside the range. */
    counted: number[];
}

export interface Nodes extends Cells {
    /** In the order of the run's columns. */
    columns: Value[][];
    state: (string | null)[];
    place: (Place | null)[];
    /** Rows are split by "/" and squares by " ". An empty square is ".". */
    board: (string | null)[];
}

export interface TreePart<Table> {
    width: number;
    rows: number;
    /** Below `rows` if the deepest were left out. */
    end_row: number;
    cells: Table;
}

export type Tree = TreePart<Cells & { value: Value[] }> & { type: ValueType };

/** Nodes that were generated, whether or not they were later visited. */
export interface Successors {
    parent: (Int | null)[];
    outcome: number[];
    depth: number[];
    g: Value[];
    h: Value[];
    f: Value[];
    action: (string | null)[];
    state: (string | null)[];
    place: (Place | null)[];
    board?: (string | null)[];
}

export interface Family {
    path: Nodes;
    /** How many rows are left out at the top of a long path. */
    path_omitted: number;
    children: Nodes;
    more_children: boolean;
    generated: Successors;
    tour?: Place[] | null;
}

export interface Bins {
    first: Int;
    step: Int;
    count: number[];
    least: (number | null)[];
    greatest: (number | null)[];
    mean: (number | null)[];
}

export interface Findings {
    passed: number;
    failed: number;
    not_made: number;
    notes: number;
    rows: { check: string; kind: string; count: Int | null; visit: Int | null; detail: string }[];
}

export interface Parting {
    matched: Int;
    parted: boolean;
    visits: [Int | null, Int | null];
    differs: string[];
}

export interface Grid {
    kind: "grid";
    width: number;
    height: number;
    /** Then cell x, y is square 2x + 1, 2y + 1, and the others are walls and doorways. */
    is_maze: boolean;
    /** Squares to a pixel's side. */
    scale: number;
    columns: number;
    rows: number;
    /** -1 is a wall, -2 was never visited, and anything else is the first visit there. */
    pixels: number[];
    start: Place | null;
    goal: Place | null;
    route: Place[];
}

export interface Graph {
    kind: "graph";
    nodes: { place: Place[]; name: string[]; x: number[]; y: number[]; first: (Int | null)[] };
    edges: { from: number[]; to: number[]; cost: Value[]; one_way: number[] };
    start: Place | null;
    goal: Place | null;
    route: Place[];
    laid_out: boolean;
}

/** Each waits from visit `since` up to, but not including, visit `until`. */
export type Waiting = Successors & { since: Int[]; until: (Int | null)[] };

export interface Playback {
    /** It covers the visits numbered below this. */
    end: Int;
    whole: boolean;
    visits: { visit: Int[]; place: (Place | null)[] };
    why_no_open_list: string | null;
    waiting: Waiting;
}

export interface Answers {
    runs: RunList;
    run: RunFacts;
    tree: Tree;
    nodes: TreePart<Nodes>;
    node: Family;
    timeline: Bins;
    find: { visit: Int | null };
    findings: Findings;
    parting: Parting;
    map: Grid | Graph;
    playback: Playback;
}

export interface Parameters {
    run?: number;
    other?: number;
    /** A window of the tree, in positions; or the first of a list. */
    from?: number;
    to?: number;
    least?: number;
    /** How many of the nodes that span the window to give, from the lowest. */
    spanning?: number;
    /** A range of visits, with both ends included. */
    first?: bigint;
    last?: bigint;
    visit?: bigint;
    seek?: "next" | "previous";
    direction?: "previous";
    column?: string;
    where?: string;
    bins?: number;
    count?: number;
}

/** The server, or the data in an offline file. */
export interface Source {
    /** Slow work is given up, with no answer, once `isWanted` says no. */
    ask<Name extends keyof Answers>(
        name: Name,
        parameters: Parameters,
        isWanted: () => boolean,
    ): Promise<Answers[Name] | undefined>;
    /** Where the detail of a run's tree ends, in words, if it does. */
    limit(run: number): string | undefined;
}

export type OrError<Answer> = Answer | { error: string };

export interface StoredRun {
    run: OrError<RunFacts>;
    findings: OrError<Findings>;
    map: OrError<Grid | Graph>;
    playback: OrError<Playback>;
    /** It lacks subtrees smaller than `least`, and any rows from `end_row` on. */
    tree: { least: number; end_row: number | null; nodes: Nodes };
    timelines?: Record<string, OrError<Bins>>;
    matches: Record<string, OrError<{ visits: Int[]; more: boolean }>>;
}

/** All that an offline file holds. */
export interface Stored {
    runs: RunList;
    partings: Record<string, OrError<Parting>>;
    stored: (StoredRun | null)[];
}
