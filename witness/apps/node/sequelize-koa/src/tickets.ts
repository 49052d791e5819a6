import { Router } from '@koa/router';
import { groupBy, keyBy, sortBy } from 'lodash';
import { literal } from 'sequelize';
import { Agent, Label, Reply, Ticket } from './models';

export const router = new Router();

router.use(async (ctx, next) => {
  ctx.state.agent = await Agent.findOne({ where: { key: ctx.get('authorization') }, rejectOnEmpty: true });
  await next();
});

const load = (id: number) => Ticket.findByPk(id, { rejectOnEmpty: true });

router.post('/tickets.list', async (ctx) => {
  ctx.body = await Ticket.scope(['defaultScope', { method: ['urgent', 0] }]).findAll({
    attributes: {
      include: [[literal('(SELECT count(*) FROM replies r WHERE r."ticketId" = "Ticket".id)'), 'replyCount']],
    },
  });
});

router.post('/tickets.info', async (ctx) => {
  const { id } = ctx.request.body as { id: number };
  const ticket = await Ticket.scope('withReplies').findByPk(id, { rejectOnEmpty: true });
  ctx.body = { ticket, labels: await ticket.$get('labels') };
});

router.post('/tickets.search', async (ctx) => {
  const { label } = ctx.request.body as { label: string };
  ctx.body = await Ticket.unscoped().findAll({
    attributes: ['subject'],
    include: [{ model: Label, attributes: [], through: { attributes: [] } }],
    where: { '$labels.text$': label },
  });
});

router.post('/tickets.create', async (ctx) => {
  const { subject } = ctx.request.body as { subject: string };
  const ticket = new Ticket({ subject });
  ticket.assigneeId = ctx.state.agent.id;
  ctx.body = await ticket.save();
});

router.post('/tickets.update', async (ctx) => {
  const { id, subject, priority } = ctx.request.body as { id: number; subject?: string; priority?: number };
  const ticket = await load(id);
  ticket.set({ subject, priority });
  await ticket.save();
  ctx.body = await ticket.reload();
});

router.post('/tickets.label', async (ctx) => {
  const { id, labelIds } = ctx.request.body as { id: number; labelIds: number[] };
  const ticket = await load(id);
  await ticket.$set('labels', labelIds);
  ctx.status = 204;
});

router.post('/tickets.reply', async (ctx) => {
  const { id, text } = ctx.request.body as { id: number; text: string };
  const ticket = await load(id);
  ctx.body = await ticket.$create<Reply>('reply', { text });
});

router.post('/tickets.close', async (ctx) => {
  const { id } = ctx.request.body as { id: number };
  ctx.body = await (await load(id)).close();
});

router.post('/tickets.escalate', async (ctx) => {
  const byAssignee = groupBy(await Ticket.findOpen(), (ticket) => ticket.assigneeId);
  for (const tickets of Object.values(byAssignee)) {
    const [oldest] = sortBy(tickets, 'createdAt');
    oldest.priority += 1;
    await oldest.save();
  }
  ctx.status = 204;
});

router.post('/agents.recount', async (ctx) => {
  const agents = keyBy(await Agent.findAll(), 'id');
  for (const [id, tickets] of Object.entries(groupBy(await Ticket.findOpen(), 'assigneeId'))) {
    await agents[id].update({ load: tickets.length });
  }
  ctx.body = { busiest: await Agent.max('load') };
});

router.post('/tickets.delete', async (ctx) => {
  const { id } = ctx.request.body as { id: number };
  await (await load(id)).destroy();
  ctx.status = 204;
});

router.post('/labels.delete', async (ctx) => {
  const { id } = ctx.request.body as { id: number };
  ctx.body = { deleted: await Label.destroy({ where: { id } }) };
});

router.post('/agents.leave', async (ctx) => {
  const agent: Agent = ctx.state.agent;
  await agent.destroy();
  ctx.status = 204;
});
