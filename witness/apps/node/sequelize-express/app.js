const express = require('express');

const app = express();
app.use(express.json());
app.use('/courses', require('./routes/courses'));
app.use('/students', require('./routes/students'));
app.listen(Number(process.env.PORT), '127.0.0.1');
