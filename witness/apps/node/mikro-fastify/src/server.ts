import { RequestContext } from '@mikro-orm/postgresql';
import Fastify from 'fastify';
import { Cook } from './entities';
import { em, orm } from './orm';
import { recipeRoutes } from './recipes';

type ByHandle = { Params: { handle: string } };

const app = Fastify();
app.addHook('onRequest', (_request, _reply, done) => RequestContext.create(orm.em, done));
app.register(recipeRoutes, { prefix: '/recipes' });

app.post<{ Body: { handle: string; key: string; email: string } }>('/cooks', async (request, reply) => {
  const cook = new Cook();
  cook.handle = request.body.handle;
  cook.accessKey = request.body.key;
  cook.contact.email = request.body.email;
  await em.persist(cook).flush();
  return reply.code(201).send({ id: cook.id });
});

app.get<ByHandle>('/cooks/:handle', async (request) => {
  const cook = await em.findOneOrFail(Cook, { handle: request.params.handle });
  return { cook, recipes: await cook.recipes.loadCount() };
});

app.put<ByHandle & { Body: { phone: string } }>('/cooks/:handle/phone', async (request) => {
  const cook = await em.findOneOrFail(Cook, { handle: request.params.handle });
  cook.contact.phone = request.body.phone;
  await em.flush();
  return {};
});

app.delete<ByHandle>('/cooks/:handle', async (request) => ({
  deleted: await em.nativeDelete(Cook, { handle: request.params.handle }),
}));

void orm.schema.createSchema().then(() => app.listen({ port: Number(process.env.PORT), host: '127.0.0.1' }));
