import fs from 'node:fs/promises';
import path from 'node:path';
import { FileMigrationProvider, Migrator } from 'kysely';
import { db } from './db';

async function migrate() {
  const provider = new FileMigrationProvider({ fs, path, migrationFolder: path.join(__dirname, 'migrations') });
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  await db.destroy();
  if (error) {
    throw error;
  }
}

void migrate();
