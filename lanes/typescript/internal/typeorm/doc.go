// Package typeorm reads TypeORM 0.2 to 1: entities, and what repositories,
// managers and query builders do with them.
//
// Each decorated class is read by itself into an entity of package orm, with the names that the
// project's naming strategy gives. Its relations are deferred: the columns that tie two entities
// are worked out when a statement first needs them. A statement therefore depends only on the
// entities that it reaches, and entities may refer to each other in cycles.
//
// A call on a repository, a manager or an active record is matched to its entity and then to an
// operation, which reads the arguments with package ormcall. A query builder is read as a whole,
// from the steps that package chain finds.
//
// The operations follow the SQL that TypeORM really sends, which names more than the code does: an
// insert lists every column, each join tests the soft-delete column, and even a count joins the
// eager relations.
package typeorm
