package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/core/ui/term"
	"github.com/cascade-graph/cascade/plugin-sdk/heap"
)

// The exit codes other than zero.
const (
	exitFailed     = 1
	exitUsage      = 2
	exitRejected   = 3 // by the gate
	exitBreakage   = 4 // found by check
	exitIncomplete = 5 // check could not see all that matters
)

// An exitError ends the program with a code. A nil cause means that the
// command has already said why.
type exitError struct {
	code  int
	cause error
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit code %d", e.code)
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

func exitWith(code int, cause error) error { return &exitError{code, cause} }

func usageErrorf(format string, args ...any) error {
	return exitWith(exitUsage, fmt.Errorf(format, args...))
}

// Execute runs root on the process's arguments and returns the exit code. An
// interrupt cancels the command's context, and a second one ends the process.
func Execute(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	const heapHeadroom = 48 << 20
	heap.Pace(heapHeadroom)
	classifyErrors(root)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	exit := &exitError{exitUsage, err}
	errors.As(err, &exit)
	if exit.cause != nil {
		root.PrintErrln("cascade:", term.Block(err.Error()))
		if exit.code == exitUsage {
			root.PrintErrf("Run '%s --help' for usage.\n", cmd.CommandPath())
		}
	}
	return exit.code
}

// classifyErrors gives every error of a running command an exit code, so that
// an error without one is known to come from parsing the command line.
func classifyErrors(cmd *cobra.Command) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			err := run(cmd, args)
			if _, classified := errors.AsType[*exitError](err); err == nil || classified {
				return err
			}
			return exitWith(exitFailed, err)
		}
	}
	for _, sub := range cmd.Commands() {
		classifyErrors(sub)
	}
}
