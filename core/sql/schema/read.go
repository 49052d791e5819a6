package schema

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/liquibase"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	// headSize is how much of a script is searched for the marks of a dialect.
	headSize = 32 << 10
	// maxDocument bounds a changelog or snapshot, which is read whole.
	maxDocument = 64 << 20
)

// A File is a file that may hold schema.
type File struct {
	// Path is relative to the project root, with forward slashes.
	Path string
	// Explicit marks a file that the user named. Such files replace the
	// candidates, and are applied in the order given.
	Explicit bool
	// Code stands for the content of a migration that is written in code.
	Code *fact.Migration
}

// A Source holds the Files.
type Source interface {
	// Hashes returns the hex SHA-256 of each file; empty for one that cannot be read.
	Hashes(paths []string) []string
	// Open is called concurrently, and only for a hash that the Loader has not seen.
	Open(path string) (io.ReadCloser, error)
}

// A reading is everything that a file's content depends on.
type reading struct {
	path, hash string
	// named is the dialect in the path. assumed holds when the text shows none.
	named, assumed dialect.Dialect
}

// content is what a file holds: a script, a changelog, or nothing of interest.
type content struct {
	script    *ddl.Script
	changelog *liquibase.Document
	// dialect is the one that the path or the text shows, and marked the same unless only its quotes suggest one.
	dialect, marked dialect.Dialect
	// database is the one that a dump's header says it was taken from.
	database string
	// defaultSchema is a snapshot's.
	defaultSchema string
	// managed marks a Liquibase changelog written in SQL.
	managed bool
	err     error
}

func (r reading) read(from Source) *content {
	file, err := from.Open(r.path)
	if err != nil {
		return &content{err: err}
	}
	defer func() { _ = file.Close() }() // it was only read
	text := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), headSize)
	head, _ := text.Peek(headSize) // a failure to read comes up again below
	if bytes.IndexByte(head[:min(len(head), 16)], 0) >= 0 {
		return &content{err: errors.New("the file is binary, or UTF-16 without a byte-order mark")}
	}
	if isOneOf(strings.ToLower(path.Ext(r.path)), ".xml", ".yaml", ".yml", ".json") ||
		bytes.HasPrefix(head, []byte("{")) {
		return r.document(text)
	}
	start := string(head)
	c := &content{database: headerDatabase(start), managed: liquibase.IsFormatted(start)}
	c.marked = shownDialect(r.named, start)
	c.dialect = cmp.Or(c.marked, dialect.ByQuotes(start, r.assumed))
	var source io.Reader = text
	if c.managed {
		if r.named == "" && r.assumed != "" { // the marks may be those of a change set for another dialect
			c.marked, c.dialect = "", ""
		}
		whole, err := readWhole(text)
		if err != nil {
			return &content{err: err}
		}
		source = strings.NewReader(liquibase.Applicable(string(fact.Text(whole)), cmp.Or(c.dialect, r.assumed)))
	}
	c.script = ddl.Read(source, cmp.Or(c.dialect, r.assumed), catalog.Place{File: r.path, Line: 1})
	return c
}

func readWhole(source io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(source, maxDocument+1))
	if len(text) > maxDocument {
		return nil, fmt.Errorf("the file is larger than %d MiB", maxDocument>>20)
	}
	return text, err
}

func (r reading) document(source io.Reader) *content {
	text, err := readWhole(source)
	if err != nil {
		return &content{err: err}
	}
	if !bytes.Contains(text, []byte(`"`+catalog.SnapshotFormat+`"`)) {
		changelog, err := liquibase.Parse(text)
		return &content{changelog: changelog, dialect: r.named, err: err}
	}
	snapshot, err := catalog.DecodeSnapshot(text)
	if err != nil {
		return &content{err: err}
	}
	script := &ddl.Script{Changes: snapshot.Changes(r.path), Parsed: len(snapshot.Tables)}
	return &content{
		script: script, dialect: dialect.Named(string(snapshot.Dialect)), defaultSchema: snapshot.DefaultSchema,
	}
}

// headerDatabase reads the comment that mysqldump or Navicat puts first.
func headerDatabase(head string) string {
	head = head[:min(len(head), 1024)]
	for _, label := range []string{"Database:", "Source Schema", "Source Database"} {
		if _, rest, found := strings.Cut(head, label); found {
			line, _, _ := strings.Cut(rest, "\n")
			return strings.Trim(line, ": \t\r`")
		}
	}
	return ""
}
