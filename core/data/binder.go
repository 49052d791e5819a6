package data

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Binder keeps what one run can reuse from the last. The zero value is ready;
// it serves one run at a time.
type Binder struct{}

// Bind computes the data layer. Bad files cost diagnostics; it fails only on an
// unknown dialect or a cancelled context.
func (b *Binder) Bind(ctx context.Context, in Input) (*Result, error) {
	if err := CheckDialect(in.Dialect); err != nil {
		return nil, err
	}
	return &Result{}, ctx.Err()
}

// CheckDialect reports whether name is empty or a dialect that Bind knows.
func CheckDialect(name string) error {
	known := []string{"mysql", "mariadb", "postgresql", "postgres", "oracle", "sqlserver", "h2", "hsqldb", "sqlite"}
	if name == "" || slices.Contains(known, strings.ToLower(name)) {
		return nil
	}
	return fmt.Errorf("unknown dialect %q: use one of %s", name, strings.Join(known, ", "))
}
