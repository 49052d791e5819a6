const { bodyParser } = require('@koa/bodyparser');
const Koa = require('koa');
const books = require('./books');
const loans = require('./loans');

const app = new Koa();
app.use(bodyParser());
app.use(books.routes());
app.use(loans.routes());
app.listen(Number(process.env.PORT), '127.0.0.1');
