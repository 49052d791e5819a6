import { initTRPC, TRPCError } from '@trpc/server';
import type { CreateHTTPContextOptions } from '@trpc/server/adapters/standalone';
import { drizzle } from 'drizzle-orm/node-postgres';
import * as schema from './schema';

const db = drizzle(process.env.DATABASE_URL!, { schema, casing: 'snake_case' });

export const createContext = ({ req }: CreateHTTPContextOptions) => ({ db, token: req.headers.authorization ?? '' });

const t = initTRPC.context<ReturnType<typeof createContext>>().create();

export const router = t.router;

export const memberProcedure = t.procedure.use(async ({ ctx, next }) => {
  const user = await ctx.db.query.users.findFirst({
    columns: { id: true },
    where: (users, { eq }) => eq(users.token, ctx.token),
  });
  if (!user) {
    throw new TRPCError({ code: 'UNAUTHORIZED' });
  }
  return next({ ctx: { user } });
});
