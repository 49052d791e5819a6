package ktor

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An authentication provider is configured once, under a name, and runs with the routes inside each
// authenticate(name) block. Its configuration gets a node of its own, as a handler does.

var (
	providerKinds = []string{"basic", "bearer", "digest", "form", "jwt", "oauth", "session", "apiKey", "provider"}
	// credentialChecks are the steps of a configuration that are given the project's code.
	credentialChecks = []string{"validate", "authenticate", "digestProvider"}
)

// anyProvider stands for a name that is no constant. The default provider's is empty.
const anyProvider = "?"

func providerName(e model.Expr) string {
	if value := e.Const(); value.Kind == model.String {
		return value.Text
	}
	return anyProvider
}

// providerAt returns the name and the configuration of the provider that a call registers, if it does.
func providerAt(call model.Call) (name string, configuration model.Expr) {
	configuration = call.Arg(len(call.Args()) - 1)
	if !slices.Contains(providerKinds, call.Name()) || !call.Method().IsLibrary() ||
		configuration.Kind() != ir.Lambda || !importsAuthentication(call.Frame.File()) ||
		isHTMLForm(call, configuration) {
		return "", model.Expr{}
	}
	if len(call.Args()) > 1 {
		name = providerName(call.Arg(0))
	}
	return name, configuration
}

func importsAuthentication(file *model.File) bool {
	return sqlsite.Imports(file, "io.ktor.server.auth") || sqlsite.Imports(file, "io.ktor.auth")
}

// isHTMLForm tells the tag of a login page from the provider of the same name, which is often in the same file.
func isHTMLForm(call model.Call, block model.Expr) bool {
	return call.Name() == "form" && sqlsite.Imports(call.Frame.File(), "kotlinx.html") && !checksCredentials(block)
}

func checksCredentials(e model.Expr) bool {
	call, isCall := e.Call()
	return isCall && slices.Contains(credentialChecks, call.Name()) ||
		slices.ContainsFunc(e.Children(), checksCredentials)
}

func providerLabel(call model.Call, name string) string {
	return strings.TrimSpace(call.Name() + " " + name)
}

func declareProvider(out *link.Out, call model.Call) {
	if name, configuration := providerAt(call); configuration.Exists() {
		route.Handlers(out, configuration, providerLabel(call, name))
	}
}

type provider struct {
	file     *model.File
	name, id string
}

type providersKey struct{}

func providersOf(w *model.World) []provider {
	return model.Memo(w, providersKey{}, func() (providers []provider) {
		var files []*model.File
		for _, check := range credentialChecks {
			for _, file := range w.KotlinFilesCalling(check) {
				if !file.Test && !slices.Contains(files, file) && importsAuthentication(file) {
					files = append(files, file)
					providers = append(providers, providersIn(file)...)
				}
			}
		}
		return providers
	})
}

func providersIn(file *model.File) (providers []provider) {
	for _, class := range file.Classes() {
		for _, frame := range model.FramesOf(class) {
			for call := range frame.Calls() {
				if name, configuration := providerAt(call); configuration.Exists() {
					id := route.HandlerID(frame.Original(), providerLabel(call, name))
					providers = append(providers, provider{file, name, id})
				}
			}
		}
	}
	return providers
}

// providersNamedBy returns the names that a block of routes asks for, if it is authenticate(…).
func providersNamedBy(block model.Call) (names []string) {
	if block.Name() != "authenticate" {
		return nil
	}
	for _, arg := range block.Args() {
		if arg.Type().Is("java.lang.String") {
			names = append(names, providerName(arg))
		}
	}
	if names == nil {
		return []string{""}
	}
	return names
}

// guards returns the providers with some names. isSure says that the names hold for each of the route's paths.
func guards(file *model.File, names []string, isSure bool) (around []fact.Around) {
	if names == nil {
		return nil
	}
	for _, p := range providersOf(file.World()) {
		isNamed := p.name != anyProvider && slices.Contains(names, p.name)
		if !file.Reaches(p.file) || !isNamed && p.name != anyProvider && !slices.Contains(names, anyProvider) {
			continue
		}
		guard := fact.Around{Handler: p.id, Kind: "authentication", Grade: fact.SoundSet}
		if isNamed && isSure {
			guard.Grade = fact.Exact
		}
		around = append(around, guard)
	}
	return around
}
