import { CamelCasePlugin, type Generated, Kysely, PostgresDialect } from 'kysely';
import { Pool } from 'pg';

export interface PageTable {
  id: Generated<number>;
  parentId: number | null;
  authorId: number;
  title: string;
  content: string | null;
  createdAt: Generated<Date>;
  updatedAt: Date | null;
  deletedAt: Date | null;
}

export interface Database {
  authors: { id: Generated<number>; name: string; apiToken: string | null };
  pages: PageTable;
  revisions: { id: Generated<number>; pageId: number; content: string | null };
  pageViews: { pageId: number; total: number };
}

export const db = new Kysely<Database>({
  dialect: new PostgresDialect({ pool: new Pool({ connectionString: process.env.DATABASE_URL }) }),
  plugins: [new CamelCasePlugin()],
});
