import { createHTTPServer } from '@trpc/server/adapters/standalone';
import { projectRouter } from './projects';
import { taskRouter } from './tasks';
import { createContext, router } from './trpc';

const appRouter = router({ project: projectRouter, task: taskRouter });

const server = createHTTPServer({ router: appRouter, createContext, basePath: '/trpc/' });
server.listen(Number(process.env.PORT), '127.0.0.1');
