module.exports = (sequelize, DataTypes) => sequelize.define('Enrolment', { grade: DataTypes.STRING });
