import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { createMiddleware } from 'hono/factory';
import { sql } from 'kysely';
import { z } from 'zod';
import { db } from './db';
import { PageRepository } from './page-repository';

type Env = { Variables: { authorId: number } };

const repository = new PageRepository(db);
const newPage = z.object({ title: z.string(), content: z.string().optional(), parentId: z.number().optional() });

const authenticate = createMiddleware<Env>(async (c, next) => {
  const token = c.req.header('authorization') ?? '';
  const author = await db.selectFrom('authors').select('id').where('apiToken', '=', token).executeTakeFirst();
  if (!author) {
    return c.body(null, 401);
  }
  c.set('authorId', author.id);
  await next();
});

const pages = new Hono<Env>()
  .use(authenticate)
  .get('/', async (c) => c.json(await repository.search(c.req.query('text'), c.req.query('since'))))
  .post('/', async (c) => {
    const page = newPage.parse(await c.req.json());
    return c.json(await repository.insert({ ...page, authorId: c.get('authorId') }), 201);
  })
  .get('/:id', async (c) => {
    const page = await repository.find(Number(c.req.param('id')), { content: true, author: true });
    await repository.countView(page.id);
    return c.json(page);
  })
  .get('/:id/history', async (c) => c.json(await repository.history(Number(c.req.param('id')))))
  .get('/:id/ancestors', async (c) => c.json(await repository.ancestors(Number(c.req.param('id')))))
  .put('/:id/title', async (c) => {
    const page = await repository.find(Number(c.req.param('id')));
    const { title } = await c.req.json();
    await repository.update(page.id, { title });
    return c.body(null, 204);
  })
  .put('/:id/content', async (c) => {
    const { content } = await c.req.json();
    await repository.edit(Number(c.req.param('id')), content);
    return c.body(null, 204);
  })
  .delete('/:id', async (c) => {
    await repository.update(Number(c.req.param('id')), { deletedAt: new Date() });
    return c.body(null, 204);
  });

const app = new Hono().basePath('/api');
app.route('/pages', pages);
app.delete('/trash', authenticate, async (c) => c.json(await repository.emptyTrash()));
app.get('/authors', async (c) => {
  const { rows } = await sql`
    SELECT a.name, max(${sql.ref('p.updatedAt')}) FROM authors a JOIN pages p ON p.author_id = a.id GROUP BY a.name
  `.execute(db);
  return c.json(rows);
});
app.post('/authors/:from/hand-over/:name', async (c) => {
  await db
    .updateTable('pages')
    .from('authors')
    .set((eb) => ({ authorId: eb.ref('authors.id') }))
    .where('authors.name', '=', c.req.param('name'))
    .where('pages.authorId', '=', Number(c.req.param('from')))
    .execute();
  return c.body(null, 204);
});

serve({ fetch: app.fetch, port: Number(process.env.PORT), hostname: '127.0.0.1' });
