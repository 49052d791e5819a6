// Package redux follows actions to the code that they set off: thunks, RTK Query
// endpoints, and the listeners of redux-saga, redux-observable, NgRx, NGXS and dva.
package redux

import (
	"github.com/cascade-graph/cascade/lanes/frontend/internal/httpclient"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
)

const toolkit = "@reduxjs/toolkit"

// Framework returns the hooks.
func Framework() script.Framework {
	return script.Framework{Survey: surveyListeners, File: linkPlainActions, Result: result, Call: call, Handed: handedCreator}
}

func result(u *script.Unit, made *eval.Value) *eval.Value {
	switch idiom.Made(made, toolkit, "redux") {
	case "createAsyncThunk", "createAsyncThunk.withTypes()":
		// Dispatching what the creator returns runs this function with the same argument.
		return u.Arg(made.Args, 1)
	case "bindActionCreators":
		return u.Arg(made.Args, 0)
	case "createApi":
		options := u.Arg(made.Args, 0)
		return idiom.Custom(api{baseQuery: u.Member(options, "baseQuery"), definitions: []*eval.Value{options}})
	}
	return nil
}

func call(u *script.Unit, site *script.Site) bool {
	switch behaviour := site.Callee.Behaviour.(type) {
	case operation:
		behaviour.run(u, site)
	case injector:
		return true
	default:
		if sagaCall(u, site) {
			return true
		}
		linkCreator(u, site.Callee, site.Node)
	}
	return site.Callee.From(toolkit) && site.Callee.Path == "createApi"
}

// sagaCall reads call(fn, …arguments) as the call that the saga middleware makes of it.
func sagaCall(u *script.Unit, site *script.Site) bool {
	effect := site.Callee
	if !effect.From("redux-saga") && !effect.From("typed-redux-saga") || effect.Path != "call" && effect.Path != "fork" || !site.Args.Node(1).Exists() {
		return false
	}
	args := &eval.Args{Call: site.Args.Call, Env: site.Args.Env, Skip: 1}
	for _, fn := range u.Arg(site.Args, 0).Alternatives() {
		inner := &script.Site{Node: site.Node, Callee: fn, Args: args}
		httpclient.Recognise(u, inner)
		u.Invoke(inner)
	}
	return true
}
