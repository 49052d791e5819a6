package cli

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in a distribution's build.
var release string

func init() { register(newVersionCommand) }

func newVersionCommand(*globals) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write([]byte("cascade " + version() + " " + runtime.GOOS + "/" + runtime.GOARCH + "\n"))
			return err
		},
	}
}

// version names the release, or else the commit that this executable was built from.
func version() string {
	const shortCommit = 12
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return "dev-" + setting.Value[:min(len(setting.Value), shortCommit)]
			}
		}
	}
	return "dev"
}
