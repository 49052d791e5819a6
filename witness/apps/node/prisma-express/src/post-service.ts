import { prisma } from './db';
import type { Prisma } from './generated/client';

const summary = {
  slug: true,
  title: true,
  author: { select: { name: true } },
  tags: { select: { name: true } },
} satisfies Prisma.PostSelect;

export interface Draft {
  title: string;
  body: string;
  tags: string[];
}

export function searchPosts(filter: { text?: string; tag?: string; after?: string }) {
  const where: Prisma.PostWhereInput = { published: true, deletedAt: null };
  if (filter.text) {
    where.OR = [{ title: { contains: filter.text } }, { body: { contains: filter.text } }];
  }
  if (filter.tag) {
    where.tags = { some: { name: filter.tag } };
  }
  return prisma.$transaction([
    prisma.post.count({ where }),
    prisma.post.findMany({
      where,
      select: summary,
      orderBy: { createdAt: 'desc' },
      take: 20,
      ...(filter.after ? { cursor: { slug: filter.after }, skip: 1 } : {}),
    }),
  ]);
}

export function readPost(slug: string) {
  return prisma.post.update({
    where: { slug },
    data: { views: { increment: 1 } },
    include: { author: { include: { profile: true } }, comments: { where: { hidden: false } } },
  });
}

export function createPost(authorId: number, draft: Draft) {
  return prisma.post.create({
    data: {
      slug: draft.title.toLowerCase().replaceAll(' ', '-'),
      title: draft.title,
      body: draft.body,
      authorId,
      tags: { connectOrCreate: draft.tags.map((name) => ({ where: { name }, create: { name } })) },
    },
    select: { slug: true },
  });
}

export function editPost(slug: string, changes: Partial<Pick<Draft, 'title' | 'body'>>) {
  return prisma.post.update({ where: { slug }, data: changes });
}

export function retagPost(slug: string, names: string[]) {
  return prisma.post.update({
    where: { slug },
    data: { tags: { set: names.map((name) => ({ name })) } },
    select: { id: true },
  });
}

export function publishPost(slug: string) {
  return prisma.$transaction(async (tx) => {
    const post = await tx.post.findUniqueOrThrow({ where: { slug } });
    await tx.post.update({ where: { id: post.id }, data: { title: post.title, published: true } });
    await promote(tx, post.authorId);
  });
}

function promote(tx: Prisma.TransactionClient, id: number) {
  return tx.user.update({ where: { id }, data: { role: 'EDITOR' }, select: { id: true } });
}

export function trashPost(slug: string) {
  return prisma.post.update({
    where: { slug },
    data: { deletedAt: new Date(), comments: { updateMany: { where: {}, data: { hidden: true } } } },
  });
}
