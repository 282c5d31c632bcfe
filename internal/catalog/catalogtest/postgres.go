package catalogtest

import (
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/agentcard/agentcard/internal/testenv"
)

// A Cluster is a PostgreSQL server of a test's own, on loopback.
type Cluster struct {
	bin, dir  string
	port      int
	databases atomic.Int64
	// remove stops the server and deletes its files.
	remove func()
}

// shared serves all the tests of one package.
var shared struct {
	once    sync.Once
	cluster *Cluster
	err     error
}

// Main runs a package's tests, and then stops the PostgreSQL that they started.
func Main(m *testing.M) {
	m.Run()
	if shared.cluster != nil {
		shared.cluster.remove()
	}
}

// Postgres returns the address of a new database. The package's TestMain must call [Main].
func Postgres(t testing.TB) string {
	t.Helper()
	bin := binaries(t)
	shared.once.Do(func() { shared.cluster, shared.err = newCluster(bin) })
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.cluster.Database(t)
}

// NewCluster starts a server that a test may stop and start.
func NewCluster(t testing.TB) *Cluster {
	t.Helper()
	c, err := newCluster(binaries(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.remove)
	return c
}

func binaries(t testing.TB) string {
	t.Helper()
	return filepath.Dir(testenv.Program(t, "pg_ctl", "/usr/lib/postgresql/*/bin/pg_ctl"))
}

func newCluster(bin string) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "agentcard-postgres")
	if err != nil {
		return nil, err
	}
	c := &Cluster{bin: bin, dir: dir}
	if err = c.watch(); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	if os.Geteuid() == 0 {
		err = exec.Command("chown", "nobody", dir).Run()
	}
	if err == nil {
		err = c.run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C")
	}
	if err == nil {
		c.port, err = freePort()
	}
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		c.remove()
		return nil, err
	}
	return c, nil
}

// watch sets remove. A shell does the work when its input closes, so that not even a panic leaves a server behind.
func (c *Cluster) watch() error {
	stop := c.command("pg_ctl", "stop", "--wait", "--mode=immediate")
	watcher := exec.Command("sh", append([]string{"-c", `trap '' INT; read _; "$@"; rm -rf "$0"`, c.dir}, stop.Args...)...)
	watcher.Dir = c.dir
	input, err := watcher.StdinPipe()
	if err != nil {
		return err
	}
	c.remove = func() { _, _ = input.Close(), watcher.Wait() }
	return watcher.Start()
}

// freePort is for PostgreSQL, which takes no port 0.
func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(c.bin, program), "-D", filepath.Join(c.dir, "data")}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		args = append([]string{"runuser", "-u", "nobody", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = c.dir
	return cmd
}

func (c *Cluster) run(program string, args ...string) error {
	if output, err := c.command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// Start starts the server, and waits until it answers.
func (c *Cluster) Start() error {
	options := fmt.Sprintf("-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c max_connections=300", c.port)
	return c.run("pg_ctl", "start", "--wait", "--log", filepath.Join(c.dir, "log"), "-o", options)
}

// Crash stops the server without a checkpoint or a word to its clients.
func (c *Cluster) Crash() error { return c.run("pg_ctl", "stop", "--wait", "--mode=immediate") }

// Database returns the address of a new, empty database. It is a schema, which is far quicker to make.
func (c *Cluster) Database(t testing.TB) string {
	t.Helper()
	address, schema := fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", c.port), fmt.Sprint("test", c.databases.Add(1))
	db, err := sql.Open("pgx", address)
	if err == nil {
		defer db.Close()
		_, err = db.ExecContext(t.Context(), "CREATE SCHEMA "+schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	return address + "&search_path=" + schema
}
