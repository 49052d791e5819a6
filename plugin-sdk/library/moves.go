package library

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Moves say what a function does with values, as moves with ";" between them:
//
//	result[] += arg0(receiver[])             maps a collection
//	receiver[arg0] = arg1; result = receiver puts under a key, and chains
//	1: result = receiver; 2: result = arg1   a count limits a move to calls with so many arguments
//
// "=" replaces what a place holds and "+=" adds to it. "a | b" is either of two terms. A term is "receiver", "result",
// "arg0", "last", "args" for each argument, "rest" for each after the first, the variable "a" or "b", or one of the
// Operations. An operand with parentheses is called. Steps follow: ".name", "[]" for the elements, "[*]" for any
// member, "[arg0]" for the member that an argument names, and parentheses to call a member. ".(0)" is the first
// argument that a function is called with, and ".(query)" the parameters in a URL.
// A term with an argument that the call lacks is left out. A result that no move sets carries no value.
type Moves string

// Operations are the terms that make a value.
var Operations = []string{
	"new",      // an empty object or collection
	"constant", // a value that carries no other
	"absent",   // null
	"identity", // a function that returns its argument
	"computed", // a plain value that is made from its terms
	"text",     // the same, as a buffer that can be added to
	"unknown",  // something that cannot be followed, into which its terms went
	"list",     // a collection of its terms
	"items",    // a collection of its terms, or of the elements of a lone collection
	"pairs",    // a map of terms that are keys and values by turns
	"encode",   // its term as JSON
	"decode",   // JSON bound to the class that the call names or returns
	"convert",  // an object of that class, with the fields of its term
	"merge",    // gives the first term the fields of the second, but for those that the call names after them
	"lookup",   // the handler that is registered under its term
	"tuple",    // an array of its terms, each at its position
	"send",     // its terms go into the call's HTTP request
	"received", // the body of the response to that request

	"log", "message", "export", "cache", // its terms leave the program that way
}

// A Move is one of a row's Moves.
type Move struct {
	// Arguments is how many the call must have, or negative for any number.
	Arguments int
	// To is nil for a move that only evaluates From.
	To       *Term
	Replaces bool
	From     []Term
}

// A Term is an operand of the call, or an operation.
type Term struct {
	// Name is "arg" for the argument at Position.
	Name     string
	Position int
	// Called says that parentheses follow, with Terms in them.
	Called bool
	Terms  []Term
	Steps  []Step
}

// A Step leads to a part of a Term: to the field of that Name, which may be "[]" or "*", or to the one at Key, or else
// to the result of calling it with Terms.
type Step struct {
	Name   string
	Key    *Term
	Called bool
	Terms  []Term
}

// IsOperand reports whether the term starts at the receiver or at arguments.
func (t *Term) IsOperand() bool {
	return t.Name == "receiver" || t.Name == "arg" || t.Name == "last" || t.Name == "args" || t.Name == "rest"
}

// IsVariable reports whether the term starts at the result, or at a variable of the row's own.
func (t *Term) IsVariable() bool { return t.Name == "result" || t.Name == "a" || t.Name == "b" }

// Parse returns the moves in order.
func (m Moves) Parse() (moves []Move, err error) {
	for text := range strings.SplitSeq(string(m), ";") {
		p := movesParser{rest: strings.TrimSpace(text)}
		moves = append(moves, p.move())
		if p.rest != "" {
			p.fail(fmt.Errorf("cannot be read from %q on", p.rest))
		}
		if p.err != nil {
			return nil, p.err
		}
	}
	return moves, nil
}

func checkMoves(text string) error {
	_, err := Moves(text).Parse()
	return err
}

type movesParser struct {
	rest string
	err  error
}

func (p *movesParser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
}

func (p *movesParser) take(mark string) bool {
	rest, found := strings.CutPrefix(p.rest, mark)
	p.rest = strings.TrimSpace(rest)
	return found
}

func (p *movesParser) expect(mark string) {
	if !p.take(mark) {
		p.fail(fmt.Errorf("lacks a %q", mark))
	}
}

func (p *movesParser) word() string {
	rest := strings.TrimLeftFunc(p.rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	word := p.rest[:len(p.rest)-len(rest)]
	if word == "" {
		p.fail(errors.New("lacks a name"))
	}
	p.rest = strings.TrimSpace(rest)
	return word
}

func (p *movesParser) move() Move {
	move := Move{Arguments: -1}
	before, after, _ := strings.Cut(p.rest, ":")
	if count, err := strconv.ParseUint(before, 10, 8); err == nil {
		move.Arguments, p.rest = int(count), strings.TrimSpace(after)
	}
	first := p.term()
	move.Replaces = p.take("=")
	if !move.Replaces && !p.take("+=") {
		move.From = []Term{first}
		return move
	}
	if !first.IsOperand() && !first.IsVariable() {
		p.fail(errors.New("can only store into the receiver, an argument or the result"))
	}
	move.To, move.From = &first, p.terms("|")
	return move
}

func (p *movesParser) terms(separator string) []Term {
	terms := []Term{p.term()}
	for p.take(separator) {
		terms = append(terms, p.term())
	}
	return terms
}

// arguments reads what follows an opening parenthesis.
func (p *movesParser) arguments() []Term {
	if p.take(")") {
		return nil
	}
	terms := p.terms(",")
	p.expect(")")
	return terms
}

func (p *movesParser) term() Term {
	t := Term{Name: p.word()}
	if position, isArgument := argumentPosition(t.Name); isArgument {
		t.Name, t.Position = "arg", position
	} else if !t.IsOperand() && !t.IsVariable() && !slices.Contains(Operations, t.Name) {
		p.fail(fmt.Errorf("has the unknown term %q", t.Name))
	}
	if t.Called = p.take("("); t.Called {
		t.Terms = p.arguments()
	}
	for {
		switch {
		case p.take("("):
			t.Steps = append(t.Steps, Step{Called: true, Terms: p.arguments()})
		case p.take(".("):
			t.Steps = append(t.Steps, Step{Name: "(" + p.word() + ")"})
			p.expect(")")
		case p.take("."):
			t.Steps = append(t.Steps, Step{Name: p.word()})
		case p.take("[]"):
			t.Steps = append(t.Steps, Step{Name: "[]"})
		case p.take("[*]"):
			t.Steps = append(t.Steps, Step{Name: "*"})
		case p.take("["):
			t.Steps = append(t.Steps, Step{Key: new(p.term())})
			p.expect("]")
		default:
			return t
		}
	}
}
