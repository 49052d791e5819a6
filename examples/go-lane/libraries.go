package main

// libraries outlines the two packages whose calls become facts, so that those
// calls are recognised by type and never by name alone.
var libraries = map[string]string{
	"database/sql": `package sql
		type queryer struct{}
		func (queryer) Exec(string, ...any) (unknown, error)
		func (queryer) Query(string, ...any) (unknown, error)
		func (queryer) QueryRow(string, ...any) unknown
		func (queryer) Prepare(string) (unknown, error)
		func (queryer) ExecContext(any, string, ...any) (unknown, error)
		func (queryer) QueryContext(any, string, ...any) (unknown, error)
		func (queryer) QueryRowContext(any, string, ...any) unknown
		func (queryer) PrepareContext(any, string) (unknown, error)
		type DB struct{ queryer }
		type Tx struct{ queryer }
		type Conn struct{ queryer }
		func Open(string, string) (*DB, error)
		func OpenDB(any) *DB
		func (*DB) Conn(any) (*Conn, error)
		func (*DB) Begin() (*Tx, error)
		func (*DB) BeginTx(any, any) (*Tx, error)
		func (*Conn) BeginTx(any, any) (*Tx, error)`,
	"net/http": `package http
		type ServeMux struct{}
		func NewServeMux() *ServeMux
		func Handle(string, any)
		func HandleFunc(string, any)
		func (*ServeMux) Handle(string, any)
		func (*ServeMux) HandleFunc(string, any)`,
}
