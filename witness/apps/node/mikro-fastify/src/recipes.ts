import { type FilterQuery, raw, wrap } from '@mikro-orm/postgresql';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { Cook, MealType, Rating, Recipe, Step } from './entities';
import { em } from './orm';

type ById = { Params: { id: number } };

const fields = z.object({ title: z.string(), minutes: z.number() });
const newRecipe = fields.extend({ cookId: z.number(), steps: z.array(z.string()) });

export async function recipeRoutes(app: FastifyInstance) {
  const recipes = em.getRepository(Recipe);

  app.addHook('preHandler', async (request, reply) => {
    if ((await em.count(Cook, { accessKey: request.headers.authorization ?? '' })) === 0) {
      return reply.code(401).send();
    }
  });

  app.get<{ Querystring: { meal?: string } }>('/', async (request) => {
    const where: FilterQuery<Recipe> = {};
    if (request.query.meal) {
      where.mealTypes = { name: request.query.meal };
    }
    return recipes.findAndCount(where, { orderBy: { createdAt: 'desc' }, limit: 20 });
  });

  app.get('/titles', () => recipes.findAll({ fields: ['title', 'cook.handle'] }));

  app.get('/longest', () =>
    em
      .createQueryBuilder(Recipe, 'r')
      .select(['r.title', raw('count(s.id) as steps')])
      .join('r.steps', 's')
      .groupBy('r.title')
      .execute(),
  );

  app.get<ById>('/:id', (request) => recipes.findOneOrFail(request.params.id, { populate: ['steps', 'mealTypes'] }));

  app.post('/', async (request, reply) => {
    const { title, minutes, cookId, steps } = newRecipe.parse(request.body);
    const recipe = recipes.create({ title, minutes, cook: em.getReference(Cook, cookId) });
    steps.forEach((text, rank) => recipe.steps.add(new Step(rank, text)));
    await em.flush();
    return reply.code(201).send({ id: recipe.id });
  });

  app.patch<ById>('/:id', async (request) => {
    const recipe = await recipes.findOneOrFail(request.params.id);
    wrap(recipe).assign(fields.partial().parse(request.body));
    await em.flush();
    return recipe;
  });

  app.put<ById & { Body: number[] }>('/:id/meal-types', async (request) => {
    const recipe = await recipes.findOneOrFail(request.params.id);
    await recipe.mealTypes.init();
    recipe.mealTypes.set(await em.find(MealType, request.body));
    await em.flush();
    return {};
  });

  app.delete<ById>('/:id/steps', async (request) => {
    const recipe = await recipes.findOneOrFail(request.params.id, { populate: ['steps'] });
    recipe.steps.removeAll();
    await em.flush();
    return {};
  });

  app.put<ById & { Body: { cookId: number; stars: number } }>('/:id/rating', async (request) => {
    const { cookId, stars } = request.body;
    await em.upsert(Rating, { recipe: Number(request.params.id), cook: cookId, stars });
    return {};
  });

  app.post('/slow-down', async () => ({ changed: await em.nativeUpdate(Recipe, {}, { minutes: raw('minutes + 5') }) }));

  app.post<ById>('/:id/trash', (request) =>
    em.transactional(async (tx) => {
      const recipe = await tx.findOneOrFail(Recipe, request.params.id);
      recipe.deletedAt = new Date();
      return {};
    }),
  );

  app.delete<ById>('/:id', async (request) => {
    const recipe = await recipes.findOneOrFail(request.params.id, { filters: false, populate: ['steps'] });
    await em.remove(recipe).flush();
    return {};
  });
}
