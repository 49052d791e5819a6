import { type ExpressionBuilder, type Insertable, type Kysely, sql, type Transaction, type Updateable } from 'kysely';
import { jsonArrayFrom, jsonObjectFrom } from 'kysely/helpers/postgres';
import type { Database, PageTable } from './db';

function withAuthor(eb: ExpressionBuilder<Database, 'pages'>) {
  return jsonObjectFrom(
    eb.selectFrom('authors').select(['authors.id', 'authors.name']).whereRef('authors.id', '=', 'pages.authorId'),
  ).as('author');
}

export class PageRepository {
  private readonly baseFields = ['id', 'title', 'parentId'] as const;

  constructor(private readonly db: Kysely<Database>) {}

  find(id: number, options?: { content?: boolean; author?: boolean }) {
    let query = this.db
      .selectFrom('pages')
      .select(this.baseFields)
      .$if(options?.content === true, (qb) => qb.select('content'))
      .where('id', '=', id)
      .where('deletedAt', 'is', null);
    if (options?.author) {
      query = query.select(withAuthor);
    }
    return query.executeTakeFirstOrThrow();
  }

  search(text?: string, since?: string) {
    let query = this.db
      .selectFrom('pages as p')
      .leftJoin('pageViews as v', 'v.pageId', 'p.id')
      .select((eb) => ['p.id', eb.fn.coalesce('v.total', sql<number>`0`).as('views')]);
    if (text) {
      query = query.where((eb) => eb.or([eb('p.title', 'ilike', text), eb('p.content', 'ilike', text)]));
    }
    if (since) {
      query = query.where('p.createdAt', '>', new Date(since));
    }
    return query.orderBy('views', 'desc').execute();
  }

  history(id: number) {
    return this.db
      .selectFrom('pages')
      .selectAll('pages')
      .select((eb) =>
        jsonArrayFrom(eb.selectFrom('revisions').select('content').whereRef('pageId', '=', 'pages.id')).as('revisions'),
      )
      .where('id', '=', id)
      .executeTakeFirst();
  }

  ancestors(id: number) {
    return this.db
      .withRecursive('trail', (db) =>
        db
          .selectFrom('pages')
          .select(['id', 'parentId', 'title'])
          .where('id', '=', id)
          .unionAll(
            db
              .selectFrom('pages as p')
              .innerJoin('trail', 'trail.parentId', 'p.id')
              .select(['p.id', 'p.parentId', 'p.title']),
          ),
      )
      .selectFrom('trail')
      .select('title')
      .execute();
  }

  insert(page: Insertable<PageTable>) {
    return this.db.insertInto('pages').values(page).returning(this.baseFields).executeTakeFirstOrThrow();
  }

  update(id: number, changes: Updateable<PageTable>, trx?: Transaction<Database>) {
    return (trx ?? this.db)
      .updateTable('pages')
      .set({ ...changes, updatedAt: new Date() })
      .where('id', '=', id)
      .execute();
  }

  async edit(id: number, content: string) {
    await this.db.transaction().execute(async (trx) => {
      await trx
        .insertInto('revisions')
        .columns(['pageId', 'content'])
        .expression((eb) => eb.selectFrom('pages').select(['id', 'content']).where('id', '=', id))
        .execute();
      await this.update(id, { content }, trx);
    });
  }

  async countView(pageId: number) {
    await this.db
      .insertInto('pageViews')
      .values({ pageId, total: 1 })
      .onConflict((oc) => oc.column('pageId').doUpdateSet((eb) => ({ total: eb('pageViews.total', '+', 1) })))
      .execute();
  }

  emptyTrash() {
    return this.db.deleteFrom('pages').where('deletedAt', 'is not', null).returning('id').execute();
  }
}
