package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cascade-graph/cascade/core/tools"
)

// addParamFlags gives a command the flags and the word of a tool's arguments.
func addParamFlags(cmd *cobra.Command, params []tools.Param) {
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	flags := cmd.Flags()
	for _, param := range params {
		name, help := flagName(param.Name), param.Help
		if len(param.Enum) > 0 {
			help += " (" + strings.Join(param.Enum, ", ") + ")"
		}
		if param.Document {
			help += ": a `FILE`, or - for standard input"
		}
		switch param.Type {
		case tools.Integer:
			preset, _ := param.Default.(int)
			flags.Int(name, preset, help)
		case tools.Boolean:
			flags.Bool(name, false, help)
		case tools.String:
			preset, _ := param.Default.(string)
			flags.String(name, preset, help)
		}
		if len(param.Enum) > 0 {
			completeWith(cmd, name, param.Enum)
		}
		flags.Lookup(name).Hidden = param.Unlisted || param.Positional || param.Name == "project"
		if param.Positional {
			addWord(cmd, param, help)
		}
	}
}

func addWord(cmd *cobra.Command, param tools.Param, help string) {
	word := strings.ToUpper(param.Name)
	cmd.Long += "\n\n" + word + ": " + help
	if !param.Required {
		word = "[" + word + "]"
	}
	cmd.Use += " " + word
	cmd.Args = cobra.ArbitraryArgs
	cmd.ValidArgsFunction = nil
	if len(param.Enum) > 0 {
		cmd.ValidArgsFunction = cobra.FixedCompletions(param.Enum, cobra.ShellCompDirectiveNoFileComp)
	}
}

func completeWith(cmd *cobra.Command, flag string, values []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// flagName turns maxBytes into max-bytes.
func flagName(param string) string {
	var name strings.Builder
	for _, r := range param {
		if unicode.IsUpper(r) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// argumentsOf collects what was typed. Several words are one value, so that
// POST /orders needs no quotes.
func argumentsOf(cmd *cobra.Command, params []tools.Param, words []string) (map[string]any, error) {
	arguments := map[string]any{}
	flags := cmd.Flags()
	for _, param := range params {
		var err error
		switch name := flagName(param.Name); {
		case param.Positional && len(words) > 0 && flags.Changed(name):
			err = usageErrorf("%s is given twice, as a word and as --%s", strings.ToUpper(name), name)
		case param.Positional && len(words) > 0:
			arguments[param.Name] = strings.Join(words, " ")
		case !flags.Changed(name):
		case param.Document:
			arguments[param.Name], err = readDocument(cmd.InOrStdin(), flags.Lookup(name).Value.String())
		case param.Type == tools.Integer:
			arguments[param.Name], err = flags.GetInt(name)
		case param.Type == tools.Boolean:
			arguments[param.Name], err = flags.GetBool(name)
		default:
			arguments[param.Name], err = flags.GetString(name)
		}
		if err != nil {
			return nil, err
		}
		// A tool takes a blank for an argument that is left out.
		// An unset variable or a failed export must not turn a gate into another question.
		if arguments[param.Name] == "" && (param.Document || param.Name == "base") {
			return nil, usageErrorf("what was given for --%s is empty", flagName(param.Name))
		}
	}
	return arguments, nil
}

func readDocument(stdin io.Reader, path string) (string, error) {
	source := stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	decoded := transform.NewReader(source, xunicode.BOMOverride(encoding.Nop.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, tools.MaxRequestBytes+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("read %s: %w", path, err)
	case len(text) > tools.MaxRequestBytes:
		return "", usageErrorf("%s holds more than the %d bytes that a request may take", path, tools.MaxRequestBytes)
	}
	return string(text), nil
}
