// The parts of the tools' responses that the page reads. docs/tools.md has them whole.

export interface Response<Answer> {
  answer: Answer;
  basis: { project: string; generation: string; freshness: string };
  limits: Limit[];
}

export interface Limit { kind: string; message: string; count?: number; examples?: string[]; remedy?: string }
export interface Page<R> { rows: R[]; total: number; omitted: number; empty?: string }
export interface Place { file?: string; line?: number }

export interface Row extends Place {
  id: string;
  name: string;
  kind?: string;
  parent?: string;
  grade?: string;
  access?: string[];
  signature?: string;
  comment?: string;
  change?: string;
  provisional?: boolean;
  async?: boolean;
  endpoints?: number;
}

export interface Link extends Place { from: string; to: string; type: string; grade: string; rule?: string; implicit?: boolean }

export type Layers = Partial<Record<'screens' | 'endpoints' | 'around' | 'entries' | 'symbols' | 'tests' | 'statements' | 'tables' | 'columns', Page<Row>>>;

export interface Walk extends Layers {
  target: Row;
  mode: string;
  lowerFloorAdds?: Record<string, number>;
  links?: Page<Link>;
  bridges?: Page<Link>;
  path?: Page<Link>;
}

export interface Key { endpoint: string; path: string; grade: string; derived?: boolean }
export interface Site { file: string; line: number; kind?: string; name?: string; endpoint?: string; grade: string; derived?: boolean }
export interface Usage { file: string; line: number; layer?: string; text: string }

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
  counts: Record<string, number>;
}

export interface Portion { count: number; total: number }
export interface Group { name: string; files: number; declarations: number; endpoints?: number; screens?: number }
export interface Dependency { from: string; to: string; type: string; count: number; examples: (Place & { to?: string })[] }
export interface Finding extends Place { statement?: string; symbol?: string; cause: string; nearest?: string; doubt?: string }
export interface Relation extends Place { from: string; to: string; fromColumn: string; toColumn: string; type: string; joins?: number; statement?: string }

export interface Briefing {
  scope: Scope;
  coverage: { files: number; parsed: number; caveats: string };
  workflow: string;
  groups: Page<Group>;
  dependencies: Page<{ from: string; to: string; count: number }>;
  entryPoints: Page<Place & { id: string }>;
}

export interface Snippet { file: string; fromLine: number; toLine: number; lastLine?: number; cut: string | false; text: string }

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
    sites?: Page<Place & { gap: number; what: string }>;
  };
  session_briefing: Briefing;
  architecture: { depth: number; groups: Page<Group>; dependencies: Page<Dependency>; unresolved: Page<Dependency>; external: Page<Dependency> };
  code_search: { matches: Page<Row> };
  file_outline: { file: string; declarations: Page<Row & { depth?: number }> };
  code_snippet: Snippet;
  changed_impact: Layers & Verdict & { base: string; testCommands?: string[]; changed: Page<Row>; unread: Page<{ file: string; reason: string }> };
  schema_check: Layers & Verdict & { checked: number };
  erd: {
    tables: Page<Row & { columns: number; relations: number }>;
    relations: Page<Relation>;
    columns?: Page<Row & { primary?: boolean; notNull?: boolean }>;
  };
  coupling: { pairs: Page<{ writer: string; reader: string; grade: string; count: number; tables: Record<string, number> }> };
  transactions: { methods: Page<Row & { written: number; tables: { id: string; grade: string; access: string[] }[] }> };
}
