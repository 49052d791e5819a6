module.exports = (sequelize, DataTypes) => sequelize.define('Teacher', { name: DataTypes.STRING });
