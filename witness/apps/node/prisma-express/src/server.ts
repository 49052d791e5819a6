import express from 'express';
import { admin } from './admin';
import { requireUser } from './auth';
import { posts } from './posts';
import { users } from './users';

const app = express();
app.use(express.json());
app.use('/users', users);
app.use('/posts', posts);
app.use('/admin', requireUser, admin);
app.listen(Number(process.env.PORT), '127.0.0.1');
