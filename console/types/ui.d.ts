/** What an element can hold. Anything false is left out, so `condition && child` works. */
type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

type Params = Record<string, string | undefined>;
type Query = Record<string, string | number | string[] | undefined>;

/** A screen, drawn from the query of its address. */
type View = (params: Params) => Child;

type Tone = "" | "good" | "warn" | "bad" | "info" | "violet";
type Column<T> = [label: string, cell: (row: T) => Child, style?: "figure"];
