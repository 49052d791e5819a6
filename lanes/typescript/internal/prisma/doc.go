// Package prisma reads Prisma schemas, and what each call of the client touches.
//
// A .prisma file is parsed by itself, as a document with no script. The files that one client is
// generated from make a schema, whose models become the entities of package orm. The generated
// client is never read, since it is seldom in the repository: an import of it is recognised by the
// folder that the schema's generator names.
//
// A call is a path from a client, such as user.findMany. Its argument is read with package ormcall;
// what is Prisma's own here is its operators, its nested writes, its enums, and the columns that a
// client omits or that an extension computes.
package prisma
