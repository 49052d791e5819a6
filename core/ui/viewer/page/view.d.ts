import type { Tools } from './answers.js';
import type { Content } from './dom.js';
import type { Params } from './route.js';

/** What a view is given. The freshness and limits of what it asks go to the status strip. */
export interface Stage {
  params: Params;
  ask<Name extends keyof Tools>(name: Name, args?: Record<string, unknown>): Promise<Tools[Name]>;
}

/** What a view shows. */
export interface Scene {
  content: Content;
  /** Called once the content is on the page, and when the selection in the URL changes. */
  look?(): void;
  /** What the dock says of the selection in the URL, if the view knows it. */
  details?(): Details | undefined;
}

export interface Details {
  title: Content;
  content: Content;
}

export type View = (stage: Stage) => Promise<Scene>;
