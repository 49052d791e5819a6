package extract

import (
	"bytes"

	"golang.org/x/net/html"
)

// vueScripts finds the script blocks at the top level of a single-file component.
func vueScripts(text []byte) (scripts []Script) {
	tokens := html.NewTokenizer(bytes.NewReader(text))
	var pending *Script
	for offset, templates := 0, 0; ; {
		kind := tokens.Next()
		start := offset
		offset += len(tokens.Raw())
		switch kind {
		case html.ErrorToken:
			return scripts
		case html.TextToken:
			if pending != nil {
				pending.Start, pending.End = start, offset
				scripts = append(scripts, *pending)
			}
		case html.SelfClosingTagToken:
			tokens.NextIsNotRawText()
		case html.StartTagToken, html.EndTagToken:
			name, _ := tokens.TagName()
			switch {
			case string(name) == "template" && kind == html.StartTagToken:
				templates++
			case string(name) == "template":
				templates = max(0, templates-1)
			case string(name) == "script" && kind == html.StartTagToken &&
				(templates == 0 || start == 0 || text[start-1] == '\n'):
				// A block at the margin counts even after a template that was never closed.
				pending = scriptBlock(tokens)
				continue
			case string(name) != "style":
				tokens.NextIsNotRawText()
			}
		default:
		}
		pending = nil
	}
}

func scriptBlock(tokens *html.Tokenizer) *Script {
	script := &Script{}
	for more := true; more; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch attribute := string(key) + "=" + string(value); attribute {
		case "lang=ts", "lang=typescript":
			script.Grammar = TypeScript
		case "lang=tsx":
			script.Grammar = TSX
		default:
			script.Setup = script.Setup || string(key) == "setup"
		}
	}
	return script
}
