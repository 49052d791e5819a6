import { Router } from 'express';
import { z } from 'zod';
import { requireUser } from './auth';
import { prisma } from './db';
import * as service from './post-service';

const draft = z.object({ title: z.string(), body: z.string(), tags: z.array(z.string()) });
const search = z.object({ text: z.string(), tag: z.string(), after: z.string() }).partial();

export const posts = Router();

posts.get('/', async (req, res) => {
  const [total, items] = await service.searchPosts(search.parse(req.query));
  res.json({ total, items });
});

posts.get('/:slug', async (req, res) => {
  res.json(await service.readPost(req.params.slug));
});

posts.use(requireUser);

posts.post('/', async (req, res) => {
  res.status(201).json(await service.createPost(res.locals.userId, draft.parse(req.body)));
});

posts.patch('/:slug', async (req, res) => {
  res.json(await service.editPost(req.params.slug, draft.omit({ tags: true }).partial().parse(req.body)));
});

posts.put('/:slug/tags', async (req, res) => {
  res.json(await service.retagPost(req.params.slug, req.body.tags));
});

posts.post('/:slug/publish', async (req, res) => {
  await service.publishPost(req.params.slug);
  res.sendStatus(204);
});

posts.post('/:slug/comments', async (req, res) => {
  const comment = await prisma.comment.create({
    data: {
      text: req.body.text,
      post: { connect: { slug: req.params.slug } },
      author: { connect: { id: res.locals.userId } },
    },
  });
  res.status(201).json(comment);
});

posts.delete('/:slug', async (req, res) => {
  await service.trashPost(req.params.slug);
  res.sendStatus(204);
});
