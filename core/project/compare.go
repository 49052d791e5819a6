package project

import "context"

type baseGraph struct{}

// Compare analyses the working tree and the merge base of HEAD and ref, or
// HEAD itself when ref is empty.
func (p *Project) Compare(ctx context.Context, ref string, progress func(Progress)) (*Comparison, error) {
	return nil, &Error{Code: NotAnalyzed, Message: "the project has not been analysed"}
}
