// The parts of the tools' responses that the page reads. docs/tools.md has them whole.

export interface Response<Answer> {
  answer: Answer;
  basis: { project: string; generation: string; freshness: string };
  limits: Limit[];
  /** From a header of the viewer's server. It changes with what `cascade observe` has kept. */
  observations: string | null;
}

export interface Limit { kind: string; message: string; count?: number; examples?: string[]; remedy?: string }
export interface Page<R> { rows: R[]; total: number; omitted: number; nextOffset?: number; empty?: string }
export interface Place { file?: string; line?: number }

export interface GapSite extends Place { gap: number; what: string }

/** What a row's tags say of it. */
export interface Marks {
  grade?: string;
  access?: string[];
  async?: boolean;
  derived?: boolean;
  observed?: boolean;
  old?: boolean;
  missed?: boolean;
}

export interface Row extends Place, Marks {
  id: string;
  name: string;
  kind?: string;
  parent?: string;
  signature?: string;
  comment?: string;
  change?: string;
  provisional?: boolean;
  endpoints?: number;
}

export interface Link extends Place, Marks {
  from: string;
  to: string;
  type: string;
  grade: string;
  rule?: string;
  implicit?: boolean;
}

type Layer = 'screens' | 'endpoints' | 'around' | 'entries' | 'symbols' | 'tests' | 'statements' | 'tables' | 'columns';
export type Layers = Partial<Record<Layer, Page<Row>>>;

export interface Walk extends Layers {
  target: Row;
  mode: string;
  lowerFloorAdds?: Record<string, number>;
  links?: Page<Link>;
  bridges?: Page<Link>;
  path?: Page<Link>;
}

export interface Key extends Marks { endpoint: string; path: string }
export interface Site extends Marks { file: string; line: number; kind?: string; name?: string; endpoint?: string }
export interface Usage { file: string; line: number; layer?: string; text?: string }

export interface Lineage {
  target: Row;
  requests?: Page<Key>;
  responses?: Page<Key>;
  bindings?: Page<Site>;
  outputs?: Page<Site>;
  unfollowed?: Page<Site>;
  columns?: Page<Row & { direction: string }>;
  fields?: Page<Row>;
  path?: Page<Place & { in?: string; holder?: string; path: string; grade: string }>;
}

export interface Verdict {
  verdict?: 'breaks' | 'incomplete' | 'safe';
  breaks: Page<Finding>;
  review: Page<Finding>;
  unsure: Page<Finding>;
}

export interface Scope {
  lanes: Record<string, number>;
  leftOut?: Record<string, number>;
  unread?: Record<string, number>;
  unreadLibraries?: string[];
  counts: Record<string, number>;
}

export interface Portion { count: number; total: number }
export interface Group { name: string; files: number; declarations: number; endpoints?: number; screens?: number }
export interface Dependency { from: string; to: string; type: string; count: number; examples: Place[] }

export interface Finding extends Place {
  statement?: string;
  symbol?: string;
  cause: string;
  nearest?: string;
  doubt?: string;
}

export interface Relation extends Place {
  from: string;
  to: string;
  fromColumn: string;
  toColumn: string;
  type: string;
  joins?: number;
  statement?: string;
}

export interface Briefing {
  scope: Scope;
  coverage: { files: number; parsed: number; caveats: string };
  layers: Page<{ layer: string; files: number; folders?: string[] }>;
  groups: Page<Group>;
  entryPoints: Page<Place & { id: string }>;
}

export interface Snippet {
  file: string;
  fromLine: number;
  toLine: number;
  lastLine?: number;
  cut: string | false;
  text: string;
}

export interface Tools {
  impact: Walk;
  flow: Walk;
  lineage: Lineage;
  usages: { target: Row; others: number; places: Page<Usage>; unattributed: Page<Usage> };
  code_trace: { edges: Page<Link & { direction: string }>; declarations: Page<Row> };
  browse: { nodes: Page<Row> };
  overview: {
    scope: Scope;
    wired: Record<'screensToEndpoints' | 'screensToTables' | 'endpointsToTables' | 'tablesReached', Portion>;
    gaps: Page<Limit>;
    notes: Page<string>;
    diagnostics: Page<Place & { message: string }>;
    unwired?: Page<Row>;
    sites?: Page<GapSite>;
  };
  session_briefing: Briefing;
  architecture: {
    depth: number;
    groups: Page<Group>;
    dependencies: Page<Dependency>;
    unresolved: Page<Dependency>;
    external: Page<Dependency>;
  };
  code_search: { matches: Page<Row> };
  file_outline: { file: string; declarations: Page<Row & { depth?: number }> };
  code_snippet: Snippet;
  changed_impact: Layers & Verdict & {
    base: string;
    testCommands?: string[];
    changed: Page<Row>;
    unread: Page<{ file: string; reason: string }>;
  };
  schema_check: Layers & Verdict & { checked: number };
  erd: {
    tables: Page<Row & { columns: number; relations: number }>;
    relations: Page<Relation>;
    columns?: Page<Row & { primary?: boolean; notNull?: boolean }>;
  };
  coupling: { pairs: Page<Marks & { writer: string; reader: string; count: number; tables: Record<string, number> }> };
  transactions: { methods: Page<Row & { written: number; tables: (Marks & { id: string })[] }> };
}
