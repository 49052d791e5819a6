package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cascade-graph/cascade/conformance"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func newConformanceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test EXE",
		Short: "Run the conformance suite on a lane's executable",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			failed := 0
			for result := range conformance.Run(cmd.Context(), args[0], conformance.Options{}) {
				if result.Err == nil {
					fmt.Fprintln(cmd.OutOrStdout(), "ok   ", result.Check)
					continue
				}
				failed++
				detail := strings.ReplaceAll(term.Block(strings.TrimSpace(result.Err.Error())), "\n", "\n      ")
				fmt.Fprintf(cmd.OutOrStdout(), "FAIL  %s\n      %s\n", result.Check, detail)
			}
			if failed > 0 {
				return fmt.Errorf("the lane failed %d of its checks", failed)
			}
			return nil
		},
	}
}
