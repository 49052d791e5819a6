package gate

import (
	"encoding/json"
	"fmt"
)

// A Run is an analysis with what went into it.
type Run struct {
	// Inputs identifies the saved inputs, Engine the executables, and Digest the graph that they gave.
	Inputs, Engine, Digest string
	// Settings identifies the selection flags and the profile. Early baselines lack it.
	Settings string
	Figures  *Figures
}

// storedVersion is that of the baselines written. Every release must go on reading every earlier one.
const storedVersion = 1

type storedRun struct {
	Version  int          `json:"version"`
	Inputs   string       `json:"inputs"`
	Engine   string       `json:"engine"`
	Digest   string       `json:"digest"`
	Settings string       `json:"settings,omitempty"`
	Files    []storedFile `json:"files"`
}

// A storedFile gives each figure as understood and total.
type storedFile struct {
	Path       string `json:"path"`
	Lane       string `json:"lane,omitempty"`
	Hash       string `json:"hash,omitempty"`
	Parsed     [2]int `json:"parsed,omitzero"`
	Statements [2]int `json:"statements,omitzero"`
	Calls      [2]int `json:"calls,omitzero"`
}

// Encode returns the run as a baseline, which holds all of it but the graph.
func (r Run) Encode() ([]byte, error) {
	stored := storedRun{
		storedVersion,
		r.Inputs,
		r.Engine,
		r.Digest,
		r.Settings,
		make([]storedFile, len(r.Figures.files)),
	}
	for i, t := range r.Figures.files {
		pair := func(figure int) [2]int { return [2]int{t.shares[figure].Understood, t.shares[figure].Total} }
		stored.Files[i] = storedFile{
			t.path,
			t.lane,
			t.hash,
			pair(filesParsed),
			pair(statementsParsed),
			pair(callsResolved),
		}
	}
	return json.Marshal(stored)
}

// Decode opens a baseline that this or any earlier release encoded.
func Decode(baseline []byte) (Run, error) {
	var stored storedRun
	err := json.Unmarshal(baseline, &stored)
	if stored.Version > storedVersion {
		return Run{}, fmt.Errorf("it has version %d, which needs a later Cascade", stored.Version)
	} else if err != nil {
		return Run{}, err
	}
	figures := &Figures{byPath: map[string]*tally{}}
	share := func(pair [2]int) Share { return Share{pair[0], pair[1]} }
	for _, file := range stored.Files {
		figures.add(&tally{file.Path, file.Lane, file.Hash, [figureCount]Share{
			filesParsed: share(file.Parsed), statementsParsed: share(file.Statements), callsResolved: share(file.Calls),
		}})
	}
	return Run{stored.Inputs, stored.Engine, stored.Digest, stored.Settings, figures}, nil
}
