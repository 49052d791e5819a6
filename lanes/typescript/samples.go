package typescript

import "github.com/cascade-graph/cascade/plugin-sdk/lane"

// Samples implements lane.Sampler.
func (*Lane) Samples() []lane.Sample {
	return []lane.Sample{{
		Name: "nest-prisma",
		Files: map[string]string{
			"package.json": `{"name": "notes"}`,
			"schema.prisma": `model Note {
  id   Int    @id
  text String @map("body")
}
`,
			"notes.service.ts": `import { PrismaClient } from '@prisma/client';
export class Notes {
  constructor(private db: PrismaClient) {}
  texts() { return this.db.note.findMany({ select: { text: true } }); }
}
`,
			"notes.controller.ts": `import { Controller, Get } from '@nestjs/common';
import { Notes } from './notes.service';
@Controller('notes')
export class NotesController {
  constructor(private notes: Notes) {}
  @Get() list() { return this.notes.texts(); }
}
`,
		},
		Expected: []string{
			"endpoint GET /notes -> notes.controller.ts#NotesController.list app=notes",
			"calls notes.controller.ts#NotesController.list -> notes.service.ts#Notes.texts EXACT L6 (receiver-type)",
			"access notes.service.ts#Notes.texts:note.findMany read Note",
			"access notes.service.ts#Notes.texts:note.findMany read Note.body",
			"access notes.service.ts#Notes.texts:note.findMany read Note.id implicit",
			"access schema.prisma#Note:scan entity read Note",
			"access schema.prisma#Note:scan entity read Note.body implicit",
			"access schema.prisma#Note:scan entity read Note.id implicit",
		},
	}, {
		Name: "express-sql",
		Files: map[string]string{
			"package.json": `{"name": "stock", "dependencies": {"express": "5", "pg": "8"}}`,
			"app.js":       "require('express')().use('/api', require('./items'));\n",
			"items.js": `const pool = new (require('pg').Pool)();
const router = require('express').Router();
router.get('/items/:id', (req) => pool.query('select name from items where id = $1', [req.params.id]));
module.exports = router;
`,
		},
		Expected: []string{
			"endpoint GET /api/items/{id} -> items.js#get(/items/:id) app=stock",
			"sql items.js#get(/items/:id):pool.query = select name from items where id = $1",
		},
	}}
}
