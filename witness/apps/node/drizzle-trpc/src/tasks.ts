import { and, desc, eq, gte, ilike, type SQL, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import { z } from 'zod';
import { archivedTasks, projects, tasks, users } from './schema';
import { memberProcedure, router } from './trpc';

const byId = z.object({ id: z.number() });
const fields = z.object({ title: z.string(), assigneeId: z.number().optional(), parentId: z.number().optional() });
const filter = z.object({ text: z.string().optional(), assignee: z.string().optional(), newest: z.boolean() });

export const taskRouter = router({
  search: memberProcedure.input(filter).query(({ ctx, input }) => {
    const conditions: SQL[] = [];
    if (input.text) {
      conditions.push(ilike(tasks.title, `%${input.text}%`));
    }
    if (input.assignee) {
      conditions.push(eq(users.name, input.assignee));
    }
    const parent = alias(tasks, 'parent');
    let query = ctx.db
      .select({ id: tasks.id, parentDone: parent.done })
      .from(tasks)
      .leftJoin(users, eq(users.id, tasks.assigneeId))
      .leftJoin(parent, eq(parent.id, tasks.parentId))
      .where(and(...conditions))
      .$dynamic();
    if (input.newest) {
      query = query.orderBy(desc(tasks.createdAt));
    }
    return query;
  }),

  get: memberProcedure.input(byId).query(({ ctx, input }) =>
    ctx.db.select().from(tasks).innerJoin(projects, eq(tasks.projectId, projects.id)).where(eq(tasks.id, input.id)),
  ),

  overdue: memberProcedure.query(async ({ ctx }) => {
    const result = await ctx.db.execute(
      sql`SELECT ${tasks.title} FROM ${tasks} WHERE NOT done AND ${tasks.createdAt} < now() - interval '7 days'`,
    );
    return result.rows;
  }),

  create: memberProcedure.input(fields.extend({ projectId: z.number() })).mutation(({ ctx, input }) =>
    ctx.db.insert(tasks).values(input).returning({ id: tasks.id }),
  ),

  edit: memberProcedure.input(fields.partial().extend({ id: z.number() })).mutation(async ({ ctx, input }) => {
    const { id, ...changes } = input;
    await ctx.db.update(tasks).set(changes).where(eq(tasks.id, id));
  }),

  toggle: memberProcedure.input(byId).mutation(async ({ ctx, input }) => {
    const [task] = await ctx.db.select().from(tasks).where(eq(tasks.id, input.id));
    await ctx.db
      .update(tasks)
      .set({ title: task.title, done: !task.done })
      .where(eq(tasks.id, task.id));
  }),

  makeRoom: memberProcedure.input(z.object({ at: z.number() })).mutation(async ({ ctx, input }) => {
    await ctx.db
      .update(tasks)
      .set({ position: sql`${tasks.position} + 1` })
      .where(gte(tasks.position, input.at));
  }),

  sweep: memberProcedure.mutation(({ ctx }) =>
    ctx.db.transaction(async (tx) => {
      const finished = eq(tasks.done, true);
      await tx
        .insert(archivedTasks)
        .select(tx.select({ id: tasks.id, title: tasks.title }).from(tasks).where(finished));
      await tx.delete(tasks).where(finished);
    }),
  ),
});
