package libraries

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// SQLRemedy words the row that would make one argument of a call count as SQL. It is empty when no row could select
// the call, for want of the receiver's class.
func SQLRemedy(call model.Call, position int) string {
	class := call.ReceiverType().Erasure()
	if class == nil || class.Name == "" || strings.Contains(class.Qualified, "?") {
		return ""
	}
	row := library.Row{Library: class.Qualified, Path: PathOf(call), Role: library.SQL, Text: library.Arg(position)}
	return row.Remedy("it runs that SQL")
}
