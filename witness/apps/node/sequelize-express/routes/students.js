const router = require('express').Router();
const { Student } = require('../models');

router.post('/', async (req, res) => {
  const { email, name, password } = req.body;
  const student = await Student.create({ email, name, password });
  res.status(201).json({ id: student.id });
});

router.put('/', async (req, res) => {
  const rows = req.body.map(({ email, name }) => ({ email, name }));
  await Student.bulkCreate(rows, { updateOnDuplicate: ['name'] });
  res.sendStatus(204);
});

router.put('/:id/credits', async (req, res) => {
  await Student.upsert({ id: req.params.id, credits: req.body.credits });
  res.sendStatus(204);
});

router.put('/:id/password', async (req, res) => {
  const student = await Student.unscoped().findByPk(req.params.id);
  student.password = req.body.password;
  await student.save();
  res.sendStatus(204);
});

router.put('/:id/name', async (req, res) => {
  const student = await Student.findOne({ where: { id: req.params.id }, rejectOnEmpty: true });
  student.name = req.body.name;
  await student.save();
  res.json(student);
});

router.get('/:id/courses', async (req, res) => {
  const student = await Student.findByPk(req.params.id, { attributes: ['id'] });
  res.json({ total: await student.countCourses(), courses: await student.getCourses({ attributes: ['title'] }) });
});

router.put('/:id/courses', async (req, res) => {
  const student = await Student.findByPk(req.params.id);
  await student.setCourses(req.body.courseIds);
  res.sendStatus(204);
});

router.put('/:id/tutors/:teacherId', async (req, res) => {
  const student = await Student.findByPk(req.params.id);
  await student.addTutor(req.params.teacherId);
  res.json(await student.getTutors());
});

router.delete('/:id', async (req, res) => {
  const student = await Student.findByPk(req.params.id);
  await student.destroy();
  res.sendStatus(204);
});

module.exports = router;
