const fs = require('node:fs');
const path = require('node:path');
const Sequelize = require('sequelize');
const config = require('../config/config.json').development;

const sequelize = new Sequelize(process.env[config.use_env_variable], config);
const db = { sequelize };

for (const file of fs.readdirSync(__dirname).filter((name) => name !== 'index.js')) {
  const model = require(path.join(__dirname, file))(sequelize, Sequelize.DataTypes);
  db[model.name] = model;
}
Object.values(db).forEach((model) => model.associate?.(db));

module.exports = db;
