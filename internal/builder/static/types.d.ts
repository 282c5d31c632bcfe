// What package form sends, and what wasm/main.go offers. The Go types say what each member means.

export interface Option {
  value?: string;
  label?: string;
  hint?: string;
  tone?: string;
  on?: boolean;
}

export interface Finding {
  tone: string;
  message: string;
  rule?: string;
  fix?: string;
  key?: string;
  guess?: boolean;
  field?: string;
  place?: string;
}

export interface FormNode {
  id: string;
  kind: string;
  label?: string;
  hint?: string;
  value?: string;
  placeholder?: string;
  icon?: string;
  tone?: string;
  count: number;
  on?: boolean;
  disabled?: boolean;
  optional?: boolean;
  code?: boolean;
  options: Option[];
  findings: Finding[];
  children: string[];
  tools: string[];
}

export interface Update {
  nodes: FormNode[];
  gone: string[];
  from: number;
  drop: number;
  lines: string[];
  marks: { line: number; tone: string }[];
  message: { text?: string; tone?: string; undo?: boolean };
  focus?: string;
}

export interface Result {
  value: string;
  error?: string;
}

export interface Draft {
  edit(id: string, value: string): void;
  leave(): void;
  settle(): void;
  unfold(id: string): void;
  undo(): void;
  reset(): void;
  quotedText(): Result;
  store(): Result;
  restore(stored: string): Result;
  open(bytes: Uint8Array): Result;
  setSeverity(rule: string, severity: string): Result;
  update(): Result;
}

/** What a widget can ask of the page. */
export interface Host {
  edit(id: string, value: string): void;
  leave(): void;
  reveal(id: string): void;
  /** Draws the children of a fold that has just opened. */
  unfold(id: string): void;
}

/** The elements that stand for one node. */
export interface Widget {
  root: HTMLElement;
  update(node: FormNode): void;
  children?: HTMLElement;
  tools?: HTMLElement;
  findings?: HTMLElement;
  /** The element that holds the children of a fold. They aren't drawn while it is hidden. */
  body?: HTMLElement;
  open?(): void;
}

export type WidgetMaker = (node: FormNode, host: Host) => Widget;

declare global {
  interface String {
    toWellFormed(): string;
  }
  var agentcard: Draft;
  var Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
}
