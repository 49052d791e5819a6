import { Router } from 'express';
import { prisma } from './db';

export const admin = Router();

admin.get('/statistics', async (_req, res) => {
  const [views, byAuthor, busiest] = await Promise.all([
    prisma.post.aggregate({ _sum: { views: true }, _max: { createdAt: true } }),
    prisma.post.groupBy({ by: ['authorId'], _count: { _all: true }, where: { published: true } }),
    prisma.$queryRaw`
      SELECT p.title, count(*)::int AS comments FROM posts p JOIN comments c ON c.post_id = p.id GROUP BY p.title`,
  ]);
  res.json({ views, byAuthor, busiest });
});

admin.post('/tags', async (req, res) => {
  const names: string[] = req.body.names;
  res.status(201).json(await prisma.tag.createMany({ data: names.map((name) => ({ name })), skipDuplicates: true }));
});

admin.delete('/tags/unused', async (_req, res) => {
  res.json(await prisma.tag.deleteMany({ where: { posts: { none: {} } } }));
});

admin.post('/comments/:id/anonymize', async (req, res) => {
  const id = Number(req.params.id);
  res.json(await prisma.comment.update({ where: { id }, data: { author: { disconnect: true } } }));
});

admin.delete('/trash', async (_req, res) => {
  res.json(await prisma.post.deleteMany({ where: { deletedAt: { not: null } } }));
});
