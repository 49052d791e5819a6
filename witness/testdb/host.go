//go:build unix

package testdb

import (
	"database/sql"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/cascade-graph/cascade/witness/need"
)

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
		need.SkipOutsideCI(t, program+" is not installed")
	}
	dir, err := os.MkdirTemp("", "cascade-db-") // t.TempDir is closed to other users
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	h := &host{bin: filepath.Dir(found[0]), dir: dir, data: filepath.Join(dir, "data"), port: FreePort(t)}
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

// FreePort returns a port of loopback on which nothing listens.
func FreePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address, _ := listener.Addr().(*net.TCPAddr)
	must(t, listener.Close())
	return address.Port
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
