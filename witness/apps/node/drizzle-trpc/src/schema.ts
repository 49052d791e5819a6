import { relations } from 'drizzle-orm';
import { type AnyPgColumn, boolean, integer, pgTable, primaryKey, serial, text, timestamp } from 'drizzle-orm/pg-core';

const timestamps = {
  createdAt: timestamp().defaultNow().notNull(),
  updatedAt: timestamp().$onUpdate(() => new Date()),
};

export const users = pgTable('users', {
  id: serial().primaryKey(),
  name: text('display_name').notNull(),
  token: text().notNull(),
});

export const projects = pgTable('projects', {
  id: serial().primaryKey(),
  name: text().notNull(),
  inviteCode: text().$defaultFn(() => crypto.randomUUID()),
  archivedAt: timestamp(),
  ...timestamps,
});

export const members = pgTable(
  'members',
  {
    projectId: integer().notNull().references(() => projects.id, { onDelete: 'cascade' }),
    userId: integer().notNull().references(() => users.id),
    role: text().notNull().default('member'),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.userId] })],
);

export const tasks = pgTable('tasks', {
  id: serial().primaryKey(),
  projectId: integer().notNull().references(() => projects.id, { onDelete: 'cascade' }),
  parentId: integer().references((): AnyPgColumn => tasks.id, { onDelete: 'set null' }),
  assigneeId: integer().references(() => users.id),
  title: text().notNull(),
  done: boolean().notNull().default(false),
  position: integer().notNull().default(0),
  ...timestamps,
});

export const archivedTasks = pgTable('archived_tasks', {
  id: integer().primaryKey(),
  title: text().notNull(),
});

export const projectRelations = relations(projects, ({ many }) => ({ members: many(members), tasks: many(tasks) }));

export const memberRelations = relations(members, ({ one }) => ({
  project: one(projects, { fields: [members.projectId], references: [projects.id] }),
  user: one(users, { fields: [members.userId], references: [users.id] }),
}));

export const taskRelations = relations(tasks, ({ one }) => ({
  project: one(projects, { fields: [tasks.projectId], references: [projects.id] }),
  assignee: one(users, { fields: [tasks.assigneeId], references: [users.id] }),
}));
