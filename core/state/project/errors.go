package project

// Codes of the errors that keep a project from answering.
const (
	BadArgument   = "bad-argument"
	NotAnalyzed   = "not-analyzed"
	RefreshFailed = "refresh-failed"
)

// An Error is a failure with the next step to take. Its JSON is the contract's.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	// Rejected says that the gate refused the run, for which a command exits with 3.
	Rejected bool `json:"-"`
	// WorkingTree is the graph that the gate refused, for the tools that say what an edit broke.
	WorkingTree *Snapshot `json:"-"`
}

func (e *Error) Error() string { return e.Message }
