const { Router } = require('@koa/router');
const { Book, Copy } = require('./models');

const router = new Router({ prefix: '/books' });

router.get('/', async (ctx) => {
  const query = Book.query().select('books.id', 'title', Book.relatedQuery('copies').count().as('copyCount'));
  if (ctx.query.year) {
    query.where('year', ctx.query.year);
  }
  if (ctx.query.country) {
    query.whereExists(Book.relatedQuery('authors').where('country', ctx.query.country));
  }
  ctx.body = await query.modify('listed').withGraphFetched('authors(nameOnly)').page(0, 20);
});

router.get('/overdue', async (ctx) => {
  ctx.body = await Copy.query().withGraphJoined('[book, borrower]').where('dueOn', '<', new Date());
});

router.get('/:id', async (ctx) => {
  ctx.body = await Book.query().findById(ctx.params.id).withGraphFetched({ authors: true, copies: { borrower: true } });
});

router.post('/', async (ctx) => {
  const { title, year, shelves, authorId } = ctx.request.body;
  ctx.body = await Book.transaction((trx) =>
    Book.query(trx).insertGraph(
      { title, year, copies: shelves.map((shelf) => ({ shelf })), authors: [{ id: authorId, credit: 'author' }] },
      { relate: true },
    ),
  );
});

router.patch('/:id', async (ctx) => {
  const { title, year } = ctx.request.body;
  ctx.body = await Book.query().patchAndFetchById(ctx.params.id, { title, year });
});

router.put('/:id/copies', async (ctx) => {
  const copies = ctx.request.body.map(({ id, shelf }) => ({ id, shelf }));
  ctx.body = await Book.query().upsertGraph({ id: Number(ctx.params.id), copies });
});

router.post('/:id/authors', async (ctx) => {
  const book = await Book.query().findById(ctx.params.id).throwIfNotFound();
  ctx.body = await book.$relatedQuery('authors').insert({ name: ctx.request.body.name, credit: 'translator' });
});

router.put('/:id/authors/:authorId', async (ctx) => {
  ctx.body = await Book.relatedQuery('authors').for(ctx.params.id).relate(ctx.params.authorId);
});

router.delete('/:id/authors/:authorId', async (ctx) => {
  ctx.body = await Book.relatedQuery('authors').for(ctx.params.id).unrelate().where('authors.id', ctx.params.authorId);
});

router.post('/:id/withdraw', async (ctx) => {
  const book = await Book.query().findById(ctx.params.id).throwIfNotFound();
  ctx.body = await book.$query().patch({ isDeleted: true });
});

router.delete('/:id', async (ctx) => {
  ctx.body = await Book.query().deleteById(ctx.params.id);
});

module.exports = router;
