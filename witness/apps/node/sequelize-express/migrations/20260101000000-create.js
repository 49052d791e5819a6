module.exports = {
  async up(queryInterface, Sequelize) {
    const id = { type: Sequelize.INTEGER, primaryKey: true, autoIncrement: true };
    const timestamps = { created_at: Sequelize.DATE, updated_at: Sequelize.DATE };
    const keyTo = (model, onDelete) => ({ type: Sequelize.INTEGER, references: { model, key: 'id' }, onDelete });

    await queryInterface.createTable('teachers', { id, name: Sequelize.STRING, ...timestamps });
    await queryInterface.createTable('students', {
      id,
      email: { type: Sequelize.STRING, unique: true },
      name: Sequelize.STRING,
      password_hash: Sequelize.STRING,
      credits: { type: Sequelize.INTEGER, defaultValue: 0 },
      ...timestamps,
    });
    await queryInterface.createTable('courses', {
      id,
      title: Sequelize.STRING,
      seats: Sequelize.INTEGER,
      teacher_id: keyTo('teachers', 'SET NULL'),
      ...timestamps,
    });
    await queryInterface.createTable('lessons', {
      id,
      topic: Sequelize.STRING,
      course_id: keyTo('courses', 'CASCADE'),
    });
    await queryInterface.createTable('enrolments', {
      student_id: { ...keyTo('students', 'CASCADE'), primaryKey: true },
      course_id: { ...keyTo('courses', 'CASCADE'), primaryKey: true },
      grade: Sequelize.STRING,
      ...timestamps,
    });
    await queryInterface.createTable('tutorships', {
      student_id: { ...keyTo('students', 'CASCADE'), primaryKey: true },
      teacher_id: { ...keyTo('teachers', 'CASCADE'), primaryKey: true },
      ...timestamps,
    });
    await queryInterface.addColumn('courses', 'deleted_at', Sequelize.DATE);
  },

  down: (queryInterface) => queryInterface.dropAllTables(),
};
