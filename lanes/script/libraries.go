package script

import "github.com/cascade-graph/cascade/plugin-sdk/library"

// Libraries returns the profile's library rows and the lane's own. They stay the same for as long as the lane lives.
func (u *Unit) Libraries() *library.Table { return u.linker.config.Libraries() }
