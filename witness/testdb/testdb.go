//go:build unix

// Package testdb starts PostgreSQL and MariaDB on loopback, for as long as one test lasts.
package testdb

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
)

// Name is the one database of a server.
const Name = "shop"

// The reader is an account that can change nothing.
const (
	ReaderName     = "reader"
	ReaderPassword = "p@ss/w0rd"
)

// A Server is a running database server.
type Server struct {
	// Dialect is postgresql or mariadb.
	Dialect string
	Port    int
	// Owner is an account that may do anything, and has no password.
	Owner string
	// DB is one session of the owner, which takes several statements at once.
	DB *sql.DB
	// Reset is SQL that empties the database.
	Reset string
}

// ReaderURL is the address of the database for the reader, without the password.
func (s *Server) ReaderURL() string {
	return fmt.Sprintf("%s://%s@127.0.0.1:%d/%s", s.Dialect, ReaderName, s.Port, Name)
}

// Run runs statements as the owner, and ends the test at the first that fails.
func (s *Server) Run(t *testing.T, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := s.DB.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}

// StartPostgres starts PostgreSQL.
func StartPostgres(t *testing.T) *Server {
	const access = "host all admin 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
	h := newHost(t, "postgres", "/usr/lib/postgresql/*/bin")
	rules := filepath.Join(h.dir, "hba.conf")
	must(t, os.WriteFile(rules, []byte(access), 0o644))
	h.prepare(t, "initdb", "-D", h.data, "-U", "admin", "--no-sync", "--no-locale", "-E", "UTF8")
	h.start(t, syscall.SIGQUIT, "postgres",
		"-D", h.data, "-h", "127.0.0.1", "-p", strconv.Itoa(h.port), "-k", "", "-F", "-c", "hba_file="+rules)
	s := &Server{
		Dialect: "postgresql",
		Port:    h.port,
		Owner:   "admin",
		Reset:   "DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC",
	}
	address := fmt.Sprintf("postgresql://admin@127.0.0.1:%d/", h.port)
	s.DB = h.connect(t, "pgx", address+"postgres")
	s.Run(t, "CREATE DATABASE "+Name, fmt.Sprintf("CREATE USER %s PASSWORD '%s'", ReaderName, ReaderPassword))
	s.DB = h.connect(t, "pgx", address+Name+"?default_query_exec_mode=simple_protocol")
	return s
}

// StartMariaDB starts MariaDB.
func StartMariaDB(t *testing.T) *Server {
	h := newHost(t, "mariadbd", "/usr/sbin")
	options := []string{
		"--no-defaults", "--datadir=" + h.data,
		"--innodb-log-file-size=4M", "--innodb-flush-method=nosync", "--skip-sync-frm",
	}
	h.prepare(t, "mariadb-install-db", append(options, "--auth-root-authentication-method=normal", "--skip-test-db")...)
	h.start(t, syscall.SIGKILL, "mariadbd", append(options,
		"--bind-address=127.0.0.1", "--port="+strconv.Itoa(h.port), "--socket="+filepath.Join(h.dir, "socket"))...)
	s := &Server{
		Dialect: "mariadb",
		Port:    h.port,
		Owner:   "root",
		Reset:   fmt.Sprintf("DROP DATABASE IF EXISTS %[1]s; CREATE DATABASE %[1]s; USE %[1]s", Name),
	}
	s.DB = h.connect(t, "mysql", fmt.Sprintf("root@tcp(127.0.0.1:%d)/?multiStatements=true", h.port))
	s.Run(t, s.Reset,
		fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'", ReaderName, ReaderPassword),
		fmt.Sprintf("GRANT SELECT, SHOW VIEW ON %s.* TO %s", Name, ReaderName))
	return s
}
