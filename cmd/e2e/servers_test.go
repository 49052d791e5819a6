//go:build unix

package e2e

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
)

// The account that `catalog fetch` uses. It can change nothing.
const (
	readerName     = "reader"
	readerPassword = "p@ss/w0rd"
)

// A server is a database server on loopback that lasts as long as one test. It
// has a database called shop.
type server struct {
	dialect string
	port    int
	db      *sql.DB
	// reset empties the database.
	reset string
}

func (s *server) url() string {
	return fmt.Sprintf("%s://%s@127.0.0.1:%d/shop", s.dialect, readerName, s.port)
}

func (s *server) run(t *testing.T, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := s.db.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}

func startPostgres(t *testing.T) *server {
	h := newHost(t, "postgres", "/usr/lib/postgresql/*/bin")
	rules := filepath.Join(h.dir, "hba.conf")
	must(t, os.WriteFile(rules, []byte("host all admin 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"), 0o644))
	h.prepare(t, "initdb", "-D", h.data, "-U", "admin", "--no-sync", "--no-locale", "-E", "UTF8")
	h.start(t, syscall.SIGQUIT, "postgres", "-D", h.data, "-h", "127.0.0.1", "-p", strconv.Itoa(h.port), "-k", "", "-F", "-c", "hba_file="+rules)
	address := fmt.Sprintf("postgresql://admin@127.0.0.1:%d/", h.port)
	s := &server{dialect: "postgresql", port: h.port, reset: "DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC"}
	s.db = h.connect(t, "pgx", address+"postgres")
	s.run(t, "CREATE DATABASE shop", fmt.Sprintf("CREATE USER %s PASSWORD '%s'", readerName, readerPassword))
	s.db = h.connect(t, "pgx", address+"shop?default_query_exec_mode=simple_protocol")
	return s
}

func startMariaDB(t *testing.T) *server {
	h := newHost(t, "mariadbd", "/usr/sbin")
	options := []string{"--no-defaults", "--datadir=" + h.data, "--innodb-log-file-size=4M", "--innodb-flush-method=nosync", "--skip-sync-frm"}
	h.prepare(t, "mariadb-install-db", append(options, "--auth-root-authentication-method=normal", "--skip-test-db")...)
	h.start(t, syscall.SIGKILL, "mariadbd", append(options, "--bind-address=127.0.0.1", "--port="+strconv.Itoa(h.port), "--socket="+filepath.Join(h.dir, "socket"))...)
	s := &server{dialect: "mariadb", port: h.port, reset: "DROP DATABASE IF EXISTS shop; CREATE DATABASE shop; USE shop"}
	s.db = h.connect(t, "mysql", fmt.Sprintf("root@tcp(127.0.0.1:%d)/?multiStatements=true", h.port))
	s.run(t, s.reset, fmt.Sprintf("CREATE USER %s IDENTIFIED BY '%s'", readerName, readerPassword), "GRANT SELECT, SHOW VIEW ON shop.* TO "+readerName)
	return s
}

// A host runs a server's programs in a folder of their own, and never as root.
type host struct {
	bin, dir, data string
	port           int
	owner          *syscall.Credential
}

func newHost(t *testing.T, program, usualFolder string) *host {
	found, _ := filepath.Glob(filepath.Join(usualFolder, program))
	if path, err := exec.LookPath(program); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		skipOutsideCI(t, program+" is not installed")
	}
	dir, err := os.MkdirTemp("", "cascade-db-") // t.TempDir is closed to other users
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address, _ := listener.Addr().(*net.TCPAddr)
	must(t, listener.Close())
	h := &host{bin: filepath.Dir(found[0]), dir: dir, data: filepath.Join(dir, "data"), port: address.Port}
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		must(t, err)
		id, err := strconv.Atoi(nobody.Uid)
		must(t, err)
		h.owner = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
		must(t, os.Chown(dir, id, id))
	}
	return h
}

func (h *host) command(program string, args ...string) *exec.Cmd {
	if beside, err := exec.LookPath(filepath.Join(h.bin, program)); err == nil {
		program = beside
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.SysProcAttr = h.dir, &syscall.SysProcAttr{Credential: h.owner}
	return cmd
}

func (h *host) prepare(t *testing.T, program string, args ...string) {
	if output, err := h.command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func (h *host) start(t *testing.T, stop os.Signal, program string, args ...string) {
	log, err := os.Create(filepath.Join(h.dir, "log"))
	must(t, err)
	cmd := h.command(program, args...)
	cmd.Stderr = log
	must(t, cmd.Start())
	t.Cleanup(func() {
		must(t, cmd.Process.Signal(stop))
		_ = cmd.Wait() // it reports the signal
		must(t, log.Close())
	})
}

func (h *host) connect(t *testing.T, driver, address string) *sql.DB {
	db, err := sql.Open(driver, address)
	must(t, err)
	db.SetMaxOpenConns(1) // so that USE lasts
	t.Cleanup(func() { _ = db.Close() })
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if err = db.PingContext(t.Context()); err == nil {
			return db
		} else if time.Now().After(deadline) {
			log, _ := os.ReadFile(filepath.Join(h.dir, "log"))
			t.Fatalf("the server did not start: %v\n%s", err, log)
		}
	}
}
