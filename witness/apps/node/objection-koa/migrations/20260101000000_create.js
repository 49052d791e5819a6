exports.up = async (knex) => {
  await knex.schema.createTable('members', (table) => {
    table.increments();
    table.string('name').notNullable();
    table.string('cardNumber').unique();
    table.integer('fines').notNullable().defaultTo(0);
  });
  await knex.schema.createTable('authors', (table) => {
    table.increments();
    table.string('name').notNullable();
    table.string('country');
  });
  await knex.schema.createTable('books', (table) => {
    table.increments();
    table.string('title').notNullable();
    table.integer('year');
    table.boolean('isDeleted').notNullable().defaultTo(false);
    table.datetime('createdAt', { precision: 3 });
    table.datetime('updatedAt', { precision: 3 });
  });
  await knex.schema.createTable('bookAuthors', (table) => {
    table.integer('bookId').unsigned().references('books.id').onDelete('CASCADE');
    table.integer('authorId').unsigned().references('id').inTable('authors').onDelete('CASCADE');
    table.string('credit');
    table.primary(['bookId', 'authorId']);
  });
  await knex.schema.createTable('copies', (table) => {
    table.increments();
    table.integer('bookId').unsigned().notNullable().references('books.id').onDelete('CASCADE');
    table.string('shelf');
    table.integer('borrowerId').unsigned().references('members.id').onDelete('SET NULL');
  });
};

exports.down = async (knex) => {
  for (const table of ['copies', 'bookAuthors', 'books', 'authors', 'members']) {
    await knex.schema.dropTable(table);
  }
};
