const { createHash } = require('node:crypto');
const { Model } = require('sequelize');

module.exports = (sequelize, DataTypes) => {
  class Student extends Model {
    static associate(models) {
      Student.belongsToMany(models.Course, { through: models.Enrolment, as: 'courses' });
      Student.belongsToMany(models.Teacher, { through: 'tutorships', as: 'tutors' });
    }
  }

  Student.init(
    {
      email: { type: DataTypes.STRING, unique: true },
      name: DataTypes.STRING,
      password: DataTypes.VIRTUAL,
      passwordHash: DataTypes.STRING,
      credits: { type: DataTypes.INTEGER, defaultValue: 0 },
    },
    {
      sequelize,
      modelName: 'Student',
      defaultScope: { attributes: { exclude: ['passwordHash'] } },
      hooks: {
        beforeSave(student) {
          if (student.password) {
            student.passwordHash = createHash('sha256').update(student.password).digest('hex');
          }
        },
      },
    },
  );
  return Student;
};
