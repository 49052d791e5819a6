package wire

import (
	"io"
	"os"

	"github.com/hashicorp/go-plugin"
)

// exitWithHost ends this process when its standard input closes. The host holds
// the other end and never writes, so that happens however the host goes.
func exitWithHost() {
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		if dir := os.Getenv(plugin.EnvUnixSocketDir); dir != "" {
			_ = os.RemoveAll(dir)
		}
		os.Exit(0)
	}()
}
