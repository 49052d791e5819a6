package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/livedb"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

const defaultSnapshot = "cascade-catalog.json"

func init() { register(newCatalogCommand) }

func newCatalogCommand(g *globals) *cobra.Command {
	var out string
	var schemas []string
	fetch := &cobra.Command{
		Use:   "fetch URL",
		Short: "Write a schema snapshot from a live database",
		Long: "Reads the tables, views, keys, indexes and enums of a PostgreSQL, MySQL or MariaDB database\n" +
			"in a read-only transaction. It reads no rows. The password comes from " + livedb.PasswordVariable + ".",
		Example: "  cascade catalog fetch postgresql://reader@localhost:5432/shop\n  cascade analyze --ddl " + defaultSnapshot,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := livedb.ParseSource(args[0])
			if err != nil {
				return usageErrorf("%v", err)
			}
			path, err := snapshotPath(g, out)
			if err != nil {
				return err
			}
			snapshot, err := livedb.Fetch(cmd.Context(), source, os.Getenv(livedb.PasswordVariable), schemas)
			if err != nil {
				return err
			}
			if err := writeSnapshot(path, snapshot); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %[2]s\nNext: cascade analyze --ddl %[2]q\n", tools.Count(len(snapshot.Tables), "table"), term.Line(path))
			return err
		},
	}
	fetch.Flags().StringVar(&out, "out", "", "write to `FILE` (default: "+defaultSnapshot+" in the project)")
	fetch.Flags().StringArrayVar(&schemas, "schema", nil, "read only this PostgreSQL schema; repeatable")
	cmd := &cobra.Command{Use: "catalog", Short: "Take the schema from a live database", GroupID: groupSetUp}
	cmd.AddCommand(fetch)
	return cmd
}

// snapshotPath refuses to replace anything but an earlier snapshot.
func snapshotPath(g *globals, out string) (string, error) {
	root, err := g.root()
	if err == nil && out == "" && root == "" {
		root, err = project.FindRoot(".")
	}
	if err != nil {
		return "", err
	}
	path := cmp.Or(out, filepath.Join(root, defaultSnapshot))
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	var old []byte
	if err == nil && info.Mode().IsRegular() {
		old, err = os.ReadFile(path)
	}
	if err == nil && !bytes.Contains(old, []byte(`"`+catalog.SnapshotFormat+`"`)) {
		err = fmt.Errorf("%s exists and is no snapshot: remove it, or choose another file with --out", path)
	}
	return path, err
}

func writeSnapshot(path string, snapshot *catalog.Snapshot) error {
	text, err := json.MarshalIndent(snapshot, "", "  ")
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".snapshot-*")
	if err != nil {
		return err
	}
	_, err = draft.Write(append(text, '\n'))
	if err = errors.Join(err, draft.Chmod(0o644), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}
