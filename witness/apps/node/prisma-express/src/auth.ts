import type { NextFunction, Request, Response } from 'express';
import { prisma } from './db';

export async function requireUser(req: Request, res: Response, next: NextFunction) {
  const session = await prisma.session.findUnique({ where: { token: req.get('x-session') ?? '' } });
  if (!session) {
    res.sendStatus(401);
    return;
  }
  await prisma.user.updateMany({ where: { id: session.userId }, data: { lastSeenAt: new Date() } });
  res.locals.userId = session.userId;
  next();
}
