// What the page and the WebAssembly module say to each other, as JSON. The Rust side is in `../../src`.
// Places in a text count UTF-16 units, as JavaScript does.

export type Base64 = string;

export interface NamedFile {
  name: string;
  data: Base64;
}

/** A program with all that it needs. Links, exports and the browser's storage hold this. */
export interface Project {
  /** The listing's file name. */
  name: string;
  text: string;
  /** The tape or snapshot that the text was listed from. It is what runs, with the text in its program's place. */
  medium?: NamedFile;
  /** Which program of the medium it is, from 1, if there is a choice. */
  program?: number;
  /** The files that the program may load or include. */
  disk?: NamedFile[];
}

export interface Range {
  from: number;
  to: number;
}

export interface Message {
  level: "note" | "warning" | "error";
  text: string;
}

export interface Graphic {
  /** How a listing spells it. */
  text: string;
  label: string;
  /** Its eight rows of pixels, if the font has them. */
  rows: number[] | null;
}

/** What one of the forty keys gives with a shift key. */
export interface Shifted {
  label: string;
  /** It is named as in a `KeyboardEvent`. */
  key: string;
}

export interface Machine {
  name: string;
  title: string;
  family: "zx81" | "spectrum";
  graphics: Graphic[];
  /** These two are indexed by the character on the key. */
  caps: Partial<Record<string, Shifted>>;
  symbol: Partial<Record<string, Shifted>>;
}

export interface Example {
  title: string;
  about: string;
  machine: string;
  project: Project;
}

export interface Diagnostic extends Range {
  severity: "error" | "warning";
  message: string;
}

export interface Analysis {
  machine: string;
  diagnostics: Diagnostic[];
  tokens: (Range & { kind: string })[];
}

export interface Explanation {
  title: string;
  text: string;
}

export interface Completion {
  label: string;
  kind: string;
  help: Explanation | null;
}

export interface Opened {
  project: Project;
  messages: Message[];
  /** The same program with our patch, if it is one of the pages that we have a patch for. */
  patched: Project | null;
}

/** A line of the program as the machine held it. */
export interface StoredLine {
  number: number;
  body: number[];
}

/** Each request's arguments, and its answer. */
export interface Requests {
  machines: [object, Machine[]];
  examples: [object, Example[]];
  /** Reads a file, and names the programs in it. */
  open: [{ file: NamedFile }, string[]];
  /** Takes one of the programs of the file that was opened last. */
  choose: [{ index: number }, Opened];
  analyse: [{ text: string }, Analysis];
  complete: [{ text: string; at: number }, { from: number; options: Completion[] }];
  explain: [{ text: string; at: number }, (Range & Explanation) | null];
  locate: [{ project: Project; line: StoredLine }, Range | null];
  /** Makes in the project's text the changes of lines that lead from `before` to `after`. */
  merge: [{ project: Project; before: string; after: string }, string];
  convert: [{ project: Project; extension: string }, { file: NamedFile; dropped: string[] }];
  /** Puts the project into the player's page. */
  export: [{ project: Project; player: string }, string];
}

/** It has one key, which is the name of the request. */
export type Request = { [Name in keyof Requests]: Record<Name, Requests[Name][0]> }[keyof Requests];

export type Answer<T> = { ok: T } | { error: string };

/** What the user does to a machine that is playing. */
export type Input =
  | { type: "down"; code: string; key: string }
  | { type: "up"; code: string }
  | { type: "shifts"; caps: boolean; symbol: boolean }
  | { type: "blur" }
  /** The pointer's place, in fractions of the picture's width and height. */
  | { type: "point"; at: [number, number] | null }
  | { type: "pause"; on: boolean }
  | { type: "turbo"; on: boolean };

/** What a machine that is playing tells the page. */
export type Notice =
  | { type: "started"; machine: Machine; hasPen: boolean }
  | { type: "status"; computing: boolean }
  | { type: "screen"; rows: string[] }
  | { type: "message"; message: Message }
  | { type: "report"; text: string; line: StoredLine | null }
  /** Lines have been typed at the prompt. After NEW or LOAD they belong to another program. */
  | { type: "typed"; text: string; isAnother: boolean }
  | { type: "saved"; file: NamedFile }
  | { type: "printed"; file: NamedFile };
