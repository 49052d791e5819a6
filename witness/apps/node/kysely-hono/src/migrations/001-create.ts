import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>) {
  await db.schema
    .createTable('authors')
    .addColumn('id', 'serial', (column) => column.primaryKey())
    .addColumn('name', 'text', (column) => column.notNull())
    .addColumn('api_token', 'text')
    .execute();
  await db.schema
    .createTable('pages')
    .addColumn('id', 'serial', (column) => column.primaryKey())
    .addColumn('parent_id', 'integer', (column) => column.references('pages.id').onDelete('cascade'))
    .addColumn('author_id', 'integer', (column) => column.references('authors.id').notNull())
    .addColumn('title', 'text', (column) => column.notNull())
    .addColumn('text', 'text')
    .addColumn('created_at', 'timestamptz', (column) => column.notNull().defaultTo(sql`now()`))
    .addColumn('updated_at', 'timestamptz')
    .execute();
  await db.schema
    .createTable('revisions')
    .addColumn('id', 'serial', (column) => column.primaryKey())
    .addColumn('page_id', 'integer', (column) => column.notNull())
    .addColumn('content', 'text')
    .addForeignKeyConstraint('revisions_page', ['page_id'], 'pages', ['id'], (key) => key.onDelete('cascade'))
    .execute();
  await db.schema
    .createTable('page_views')
    .addColumn('page_id', 'integer', (column) => column.references('pages.id').onDelete('cascade').primaryKey())
    .addColumn('total', 'integer', (column) => column.notNull())
    .execute();
}
