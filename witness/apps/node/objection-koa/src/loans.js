const { Router } = require('@koa/router');
const knex = require('./db');

const router = new Router({ prefix: '/loans' });

router.use(async (ctx, next) => {
  ctx.state.member = await knex('members').where({ cardNumber: ctx.get('x-card') }).first('id');
  ctx.assert(ctx.state.member, 401);
  await next();
});

function onShelf(query, shelf) {
  if (shelf) {
    query.where('c.shelf', shelf);
  }
}

router.get('/', async (ctx) => {
  ctx.body = await knex({ c: 'copies' })
    .join('books as b', function () {
      this.on('b.id', '=', 'c.bookId');
    })
    .where('c.borrowerId', ctx.state.member.id)
    .modify(onShelf, ctx.query.shelf)
    .select('b.title', knex.raw('datediff(c.due_on, now()) as days'));
});

router.get('/ranking', async (ctx) => {
  const [rows] = await knex.raw('select m.name, l.total from members m join loan_counts l on l.member_id = m.id');
  ctx.body = rows;
});

router.post('/:copyId', async (ctx) => {
  const memberId = ctx.state.member.id;
  await knex.transaction(async (trx) => {
    await trx('copies').where('id', ctx.params.copyId).update({ borrowerId: memberId, dueOn: ctx.request.body.dueOn });
    await trx('loanCounts')
      .insert({ memberId, total: 1 })
      .onConflict('memberId')
      .merge({ total: trx.raw('total + 1') });
  });
  ctx.status = 204;
});

router.post('/fines/charge', async (ctx) => {
  const late = knex('copies').select('borrowerId').where('dueOn', '<', knex.fn.now());
  ctx.body = await knex('members').whereIn('id', late).increment('fines', 5);
});

router.delete('/membership', async (ctx) => {
  ctx.body = await knex('members').where('id', ctx.state.member.id).del();
});

module.exports = router;
