const { Op } = require('sequelize');

module.exports = (sequelize, DataTypes) => {
  const Course = sequelize.define(
    'Course',
    { title: DataTypes.STRING, seats: DataTypes.INTEGER },
    { paranoid: true, scopes: { open: { where: { seats: { [Op.gt]: 0 } } } } },
  );
  Course.associate = (models) => {
    Course.belongsTo(models.Teacher, { as: 'teacher' });
    Course.hasMany(models.Lesson, { as: 'lessons', onDelete: 'CASCADE' });
    Course.belongsToMany(models.Student, { through: models.Enrolment, as: 'students' });
  };
  return Course;
};
