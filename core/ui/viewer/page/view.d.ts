import type { Limit, Response, Tools } from './answers.js';
import type { Content } from './dom.js';
import type { Params } from './route.js';

/** What a view is given. The freshness and limits of what it asks go to the status strip. */
export interface Stage {
  params: Params;
  ask<Name extends keyof Tools>(name: Name, args?: Record<string, unknown>): Promise<Tools[Name]>;
  /** The limits of what a tool has answered. */
  limitsOf(name: keyof Tools): Limit[];
}

/** A question of a view, with what came of it. */
export interface Asked {
  name: keyof Tools;
  args?: Record<string, unknown>;
  response?: Response<unknown>;
  error?: unknown;
}

/** What a view shows. */
export interface Scene {
  content: Content;
  /** Called once the content is on the page, and when the selection in the URL or the window's size changes. */
  look?(): void;
  /** What the dock says of the selection in the URL, if the view knows it. */
  details?(): Details | undefined;
}

export interface Details {
  title: Content;
  /** Shown until a place is chosen. */
  source?(): Content;
  /** Stays beside the source. */
  content?: Content;
}

export type View = (stage: Stage) => Promise<Scene>;
