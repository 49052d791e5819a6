import type { Kysely } from 'kysely';

export async function up(db: Kysely<unknown>) {
  await db.schema.alterTable('pages').addColumn('deleted_at', 'timestamptz').execute();
  await db.schema.alterTable('pages').renameColumn('text', 'content').execute();
}
