import { createHash } from 'node:crypto';
import { Router } from 'express';
import { z } from 'zod';
import { requireUser } from './auth';
import { prisma } from './db';

const signUp = z.object({ email: z.string(), password: z.string(), name: z.string().optional(), bio: z.string() });
const profile = z.object({ bio: z.string().optional(), website: z.string().optional() });

const hash = (password: string) => createHash('sha256').update(password).digest('hex');

export const users = Router();

users.post('/', async (req, res) => {
  const { password, bio, ...rest } = signUp.parse(req.body);
  const user = await prisma.user.create({
    data: { ...rest, passwordHash: hash(password), profile: { create: { bio } } },
  });
  res.status(201).json(user);
});

users.post('/login', async (req, res) => {
  const user = await prisma.user.findUnique({ where: { email: req.body.email }, omit: { passwordHash: false } });
  if (user?.passwordHash !== hash(req.body.password)) {
    res.sendStatus(401);
    return;
  }
  res.json(await prisma.session.create({ data: { user: { connect: { id: user.id } } } }));
});

users.get('/', async (_req, res) => {
  res.json(
    await prisma.user.findMany({
      select: { name: true, profile: { select: { website: true } }, _count: { select: { posts: true } } },
      where: { posts: { some: { published: true } } },
      orderBy: { comments: { _count: 'desc' } },
    }),
  );
});

users.get('/:id/posts', async (req, res) => {
  res.json(await prisma.user.findUnique({ where: { id: Number(req.params.id) } }).posts({ select: { title: true } }));
});

users.put('/me/profile', requireUser, async (req, res) => {
  const data = profile.parse(req.body);
  const userId: number = res.locals.userId;
  res.json(await prisma.profile.upsert({ where: { userId }, create: { ...data, userId }, update: data }));
});

users.patch('/me', requireUser, async (req, res) => {
  const user = await prisma.user.update({
    where: { id: res.locals.userId },
    data: { name: req.body.name, profile: { update: { website: req.body.website } } },
    select: { email: true },
  });
  res.json(user);
});

users.delete('/me', requireUser, async (_req, res) => {
  await prisma.user.delete({ where: { id: res.locals.userId } });
  res.sendStatus(204);
});
