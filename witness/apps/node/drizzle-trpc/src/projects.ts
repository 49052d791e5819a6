import { and, count, eq, exists, getTableColumns, isNull, sql } from 'drizzle-orm';
import { z } from 'zod';
import { members, projects, tasks } from './schema';
import { memberProcedure, router } from './trpc';

const byId = z.object({ id: z.number() });

export const projectRouter = router({
  list: memberProcedure.query(({ ctx }) => {
    const { inviteCode, ...visible } = getTableColumns(projects);
    const membership = ctx.db
      .select({ one: sql`1` })
      .from(members)
      .where(and(eq(members.projectId, projects.id), eq(members.userId, ctx.user.id)));
    return ctx.db
      .select({ ...visible, taskCount: ctx.db.$count(tasks, eq(tasks.projectId, projects.id)) })
      .from(projects)
      .where(and(isNull(projects.archivedAt), exists(membership)));
  }),

  get: memberProcedure.input(byId).query(({ ctx, input }) =>
    ctx.db.query.projects.findFirst({
      where: eq(projects.id, input.id),
      columns: { inviteCode: false },
      with: {
        members: { columns: { role: true }, with: { user: { columns: { name: true } } } },
        tasks: { orderBy: (task, { asc }) => asc(task.position), limit: 5 },
      },
    }),
  ),

  progress: memberProcedure.query(({ ctx }) => {
    const finished = ctx.db.$with('finished').as(
      ctx.db
        .select({ projectId: tasks.projectId, total: count().as('total') })
        .from(tasks)
        .where(eq(tasks.done, true))
        .groupBy(tasks.projectId),
    );
    return ctx.db
      .with(finished)
      .select({ name: projects.name, total: finished.total })
      .from(projects)
      .leftJoin(finished, eq(finished.projectId, projects.id));
  }),

  create: memberProcedure.input(z.object({ name: z.string() })).mutation(({ ctx, input }) =>
    ctx.db.transaction(async (tx) => {
      const [project] = await tx.insert(projects).values(input).returning();
      await tx.insert(members).values({ projectId: project.id, userId: ctx.user.id, role: 'owner' });
      return project;
    }),
  ),

  setMember: memberProcedure
    .input(z.object({ projectId: z.number(), userId: z.number(), role: z.string() }))
    .mutation(async ({ ctx, input }) => {
      await ctx.db
        .insert(members)
        .values(input)
        .onConflictDoUpdate({ target: [members.projectId, members.userId], set: { role: sql`excluded.role` } });
    }),

  archive: memberProcedure.input(byId).mutation(async ({ ctx, input }) => {
    await ctx.db.update(projects).set({ archivedAt: new Date() }).where(eq(projects.id, input.id));
  }),

  remove: memberProcedure.input(byId).mutation(({ ctx, input }) =>
    ctx.db.delete(projects).where(eq(projects.id, input.id)).returning({ name: projects.name }),
  ),
});
