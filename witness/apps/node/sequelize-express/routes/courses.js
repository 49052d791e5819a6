const router = require('express').Router();
const { Op, QueryTypes, col, fn } = require('sequelize');
const { Course, Enrolment, Lesson, Student, Teacher, sequelize } = require('../models');

async function loadCourse(req, res, next) {
  req.course = await Course.findByPk(req.params.id);
  if (!req.course) {
    return res.sendStatus(404);
  }
  next();
}

router.get('/', async (req, res) => {
  const where = {};
  if (req.query.title) {
    where.title = { [Op.like]: `%${req.query.title}%` };
  }
  const page = await Course.scope('open').findAndCountAll({
    attributes: ['id'],
    where,
    include: [{ model: Teacher, as: 'teacher', attributes: ['name'] }],
    order: [['createdAt', 'DESC']],
    limit: 20,
  });
  res.json(page);
});

router.get('/grades', async (req, res) => {
  const grades = await Enrolment.findAll({
    attributes: ['grade', [fn('COUNT', col('student_id')), 'n']],
    group: 'grade',
  });
  const topics = await sequelize.query('SELECT DISTINCT topic FROM lessons', { type: QueryTypes.SELECT });
  res.json({ grades, topics });
});

router.get('/:id', async (req, res) => {
  const include = ['lessons', { model: Student, as: 'students', through: { attributes: ['grade'] } }];
  res.json(await Course.findByPk(req.params.id, { include }));
});

router.post('/', async (req, res) => {
  const { title, seats, topics } = req.body;
  const lessons = topics.map((topic) => ({ topic }));
  res.status(201).json(await Course.create({ title, seats, lessons }, { include: [{ model: Lesson, as: 'lessons' }] }));
});

router.patch('/:id', loadCourse, async (req, res) => {
  res.json(await req.course.update(req.body, { fields: ['title', 'seats'] }));
});

router.put('/:id/teacher', async (req, res) => {
  const course = await Course.findByPk(req.params.id);
  const [teacher] = await Teacher.findOrCreate({ where: { name: req.body.name } });
  await course.setTeacher(teacher);
  res.sendStatus(204);
});

router.post('/:id/lessons', async (req, res) => {
  const course = await Course.findByPk(req.params.id);
  res.status(201).json(await course.createLesson({ topic: req.body.topic }));
});

router.post('/:id/students', async (req, res) => {
  await sequelize.transaction(async (transaction) => {
    const course = await Course.findByPk(req.params.id, { transaction, lock: true });
    await course.addStudent(req.body.studentId, { through: { grade: 'none' }, transaction });
    await course.decrement('seats', { transaction });
  });
  res.sendStatus(204);
});

router.delete('/:id/students/:studentId', async (req, res) => {
  const course = await Course.findByPk(req.params.id);
  await course.removeStudent(req.params.studentId);
  res.sendStatus(204);
});

router.put('/:id/grades', async (req, res) => {
  await Enrolment.update({ grade: req.body.grade }, { where: { CourseId: req.params.id } });
  res.sendStatus(204);
});

router.delete('/:id', async (req, res) => {
  await Course.destroy({ where: { id: req.params.id } });
  res.sendStatus(204);
});

router.post('/:id/restore', async (req, res) => {
  const course = await Course.findByPk(req.params.id, { paranoid: false });
  await course.restore();
  res.sendStatus(204);
});

router.delete('/:id/forever', async (req, res) => {
  await Course.destroy({ where: { id: req.params.id }, force: true });
  res.sendStatus(204);
});

module.exports = router;
