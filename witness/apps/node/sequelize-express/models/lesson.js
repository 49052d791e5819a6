module.exports = (sequelize, DataTypes) =>
  sequelize.define('Lesson', { topic: DataTypes.STRING }, { timestamps: false });
