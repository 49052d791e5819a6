import { bodyParser } from '@koa/bodyparser';
import Koa from 'koa';
import { Sequelize } from 'sequelize-typescript';
import { Agent, Event, Label, Reply, Ticket, TicketLabel } from './models';
import { router } from './tickets';

const sequelize = new Sequelize(process.env.DATABASE_URL!, {
  models: [Agent, Event, Label, Reply, Ticket, TicketLabel],
  logging: false,
});

const app = new Koa();
app.use(bodyParser());
app.use(router.routes());

void sequelize.sync().then(() => app.listen(Number(process.env.PORT), '127.0.0.1'));
