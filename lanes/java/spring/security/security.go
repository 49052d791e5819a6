// Package security follows a login made in code to the project's own user look-up.
package security

import (
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/lambdabean"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const stubs = `package org.springframework.security.config.annotation.authentication.builders;
class AuthenticationManagerBuilder { org.springframework.security.authentication.AuthenticationManager getObject(); }

package org.apache.shiro;
class SecurityUtils { static org.apache.shiro.subject.Subject getSubject(); }
`

// Framework links Spring Security's authenticate and Shiro's login.
func Framework() link.Framework { return link.Framework{Stubs: stubs, Call: linkLogin} }

func linkLogin(out *link.Out, call model.Call) {
	const spring = "org.springframework.security."
	switch name := call.Name(); {
	case name == "authenticate" && call.On(spring+"authentication.AuthenticationManager"):
		dispatch(out, call, "loadUserByUsername", spring+"core.userdetails.UserDetailsService")
		lambdabean.Dispatch(out, call, out.World.Class(spring+"core.userdetails.UserDetailsService", call.Frame.File()))
		dispatch(out, call, "authenticate", spring+"authentication.AuthenticationProvider")
	case name == "login" && call.On("org.apache.shiro.subject.Subject"):
		dispatch(out, call, "doGetAuthenticationInfo", "org.apache.shiro.realm.AuthorizingRealm", "org.apache.shiro.realm.AuthenticatingRealm")
	}
}

func dispatch(out *link.Out, call model.Call, method string, supertypes ...string) {
	for _, class := range meta.Running(meta.Subtypes(out.World, supertypes...), call.Frame.File()) {
		for _, m := range class.MethodsNamed(method) {
			if m.HasBody() && class.IsConcrete() && len(m.Parameters()) == 1 {
				out.EdgeAt(call.Expr, fact.Dispatches, m.ID(), fact.SoundSet, "authentication")
			}
		}
	}
}
