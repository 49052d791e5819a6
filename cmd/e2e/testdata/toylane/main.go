// Command toylane is a lane whose sources say what it is to do, misbehaviour included.
//
// A line of a .toy file is a word and its argument:
//
//	func NAME        starts a function, which takes the lines below it
//	call NAME        calls one
//	sql TEXT         runs a statement
//	route PATH       serves GET PATH
//	include PATH     declares a function named by what an unselected file holds
//	broken           is a syntax error
//	!HOW             misbehaves; see misbehave
//
// It logs each start and parse, and each run and its end, to the file that TOY_LOG names.
package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"hash/fnv"
	"os"
	"strings"
	"time"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

type toy struct{ sources *lane.Cache[[]string] }

func main() {
	record(fmt.Sprint("start ", os.Getpid()))
	lane.Serve(func() *toy {
		return &toy{lane.NewCache("lines", func(s lane.Source) (*[]string, error) {
			record("parse")
			return new(strings.Split(string(s.Text()), "\n")), nil
		})}
	})
}

func record(event string) {
	if log, err := os.OpenFile(os.Getenv("TOY_LOG"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644); err == nil {
		fmt.Fprintln(log, event)
		log.Close()
	}
}

func (*toy) Describe() lane.Description {
	return lane.Description{
		Name: "toy", Version: "1.2.3", Sources: []string{"*.toy"}, Settings: []lane.Setting{{Key: "prefix", Type: "string"}},
	}
}

func (t *toy) Analyze(_ context.Context, run *lane.Run) error {
	record("run")
	sources, err := t.sources.All(run, run.Files)
	if err != nil {
		return err
	}
	for i, file := range run.Files {
		if sources[i] == nil {
			continue
		}
		shard := &fact.Shard{Key: file.Path, File: file.Path, Language: "toy", Test: strings.Contains(file.Path, "test")}
		for n, line := range *sources[i] {
			if word, argument, _ := strings.Cut(strings.TrimSpace(line), " "); word != "" && word != "#" {
				read(run, shard, word, argument, n+1)
			}
		}
		run.Emit(shard)
	}
	record("done")
	return nil
}

func read(run *lane.Run, shard *fact.Shard, word, argument string, line int) {
	switch word {
	case "func":
		declare(shard, argument, line)
	case "include":
		if content, err := run.Read(argument); err == nil {
			declare(shard, strings.TrimSpace(string(content)), line)
		}
	case "broken":
		shard.Status, shard.Diagnostics = fact.Partial, []fact.Diagnostic{{Line: line, Message: "syntax error"}}
	case "call", "sql", "route":
		extend(run, shard, word, argument, line)
	default:
		misbehave(run, shard, word, argument)
	}
}

func declare(shard *fact.Shard, name string, line int) {
	shard.Declarations = append(shard.Declarations, fact.Declaration{
		ID: "symbol:" + name, Name: name, Kind: "function", Span: fact.Span{Line: line}, Digest: 1,
	})
}

func extend(run *lane.Run, shard *fact.Shard, word, argument string, line int) {
	function := &shard.Declarations[len(shard.Declarations)-1]
	hash := fnv.New64()
	fmt.Fprint(hash, function.Digest, word, argument)
	function.Digest = hash.Sum64()
	switch word {
	case "call":
		shard.Edges = append(shard.Edges, fact.Edge{From: function.ID, To: "symbol:" + argument, Type: fact.Calls, Grade: fact.Exact, Line: line})
	case "sql":
		id := "statement:" + function.Name
		shard.Statements = append(shard.Statements, fact.Statement{ID: id, SQL: []string{argument}, Span: fact.Span{Line: line}, Digest: function.Digest})
		shard.Edges = append(shard.Edges, fact.Edge{From: function.ID, To: id, Type: fact.Executes, Grade: fact.Exact, Line: line})
	case "route":
		prefix, _ := run.Settings["prefix"].(string)
		shard.Endpoints = append(shard.Endpoints, fact.Endpoint{Method: "GET", Path: prefix + argument, Handler: function.ID, Line: line})
	}
}

func misbehave(run *lane.Run, shard *fact.Shard, how, argument string) {
	switch how {
	case "!crash":
		fmt.Fprintln(os.Stderr, "famous last words")
		os.Exit(7)
	case "!hang":
		time.Sleep(time.Hour)
	case "!flood":
		for {
			fmt.Fprintln(os.Stderr, strings.Repeat("noise ", 1000))
		}
	case "!swarm":
		for {
			run.Emit(&fact.Shard{Key: rand.Text()})
		}
	case "!invalid":
		shard.Declarations = append(shard.Declarations, fact.Declaration{ID: "no prefix"})
	case "!random":
		declare(shard, rand.Text(), 1)
	case "!await":
		record("waiting")
		for _, err := os.Stat(argument); err != nil; _, err = os.Stat(argument) {
			time.Sleep(5 * time.Millisecond)
		}
	}
}
