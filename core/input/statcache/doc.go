// Package statcache reads a project's files and folders and remembers what it saw,
// so that a later pass of stat calls can tell whether anything has changed.
//
// For each path it keeps a content hash and a stamp: size, inode, mtime and ctime.
// While the stamp stays the same the hash is trusted, as Git trusts its index. A path
// that was absent has a record too, because its appearance is a change.
//
// File systems round times, so a file written twice within one tick can keep its
// stamp. A record is therefore "settled" only if its ctime was safely in the past
// when the file was read. An unsettled record is read again on every check.
package statcache
