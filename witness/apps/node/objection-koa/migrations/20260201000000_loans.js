exports.up = (knex) =>
  knex.schema
    .createTable('loanCounts', (table) => {
      table.integer('memberId').unsigned().primary();
      table.integer('total').notNullable();
    })
    .alterTable('copies', (table) => {
      table.date('dueOn');
    });

exports.down = (knex) => knex.schema.dropTable('loanCounts').alterTable('copies', (table) => table.dropColumn('dueOn'));
