package viewer

import (
	"path"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// A piece is a class from the page's style sheet, and the text that it colours.
type piece [2]string

// highlight cuts text into lines of pieces. It makes no markup: the page shows each piece as text.
func highlight(file, text string) [][]piece {
	lexer := lexers.Match(path.Base(file))
	if lexer == nil {
		lexer = lexers.Fallback
	}
	text = strings.ReplaceAll(text, "\r", "") // the lexer would count "\r\r\n" as two lines
	tokens, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, text)
	if err != nil {
		tokens = []chroma.Token{{Type: chroma.Text, Value: text}}
	}
	lines := [][]piece{}
	for _, tokens := range chroma.SplitTokensIntoLines(tokens) {
		line := make([]piece, len(tokens))
		for i, token := range tokens {
			line[i] = piece{classOf(token.Type), strings.TrimRight(token.Value, "\n")}
		}
		lines = append(lines, line)
	}
	return lines
}

func classOf(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword), t == chroma.NameTag:
		return "keyword"
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t.InSubCategory(chroma.LiteralNumber), t == chroma.NameDecorator:
		return "constant"
	case t == chroma.NameFunction, t == chroma.NameClass:
		return "name"
	}
	return ""
}
