// Package java is the lane for Java and its frameworks.
//
// Package extract summarises each file in the form of package ir, the packages that model gathers resolve
// the summaries, and package link turns them into shards with the help of one package for each framework.
package java

import (
	"context"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/spring/later"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// Lane implements lane.Lane.
type Lane struct {
	linker *link.Linker
	models *libraries.Models
}

// New returns a lane that has seen nothing yet.
func New() *Lane {
	models := &libraries.Models{}
	first := []link.Framework{later.Framework(models)}
	frameworks := slices.Concat(first, sqlFrameworks(models), springFrameworks(models))
	return &Lane{link.New(append(frameworks, values.Framework(models, mybatis.IsGenerated))...), models}
}

// Describe implements lane.Lane.
func (l *Lane) Describe() lane.Description {
	return lane.Description{
		Name: "java", Version: "0.1.0",
		Sources:       l.linker.Patterns(),
		Configuration: slices.Concat(layout.Patterns(), config.Patterns()),
		Roots:         layout.RootRules(),
		Skip:          layout.SkipRules(),
		Settings: []lane.Setting{{
			Key: config.DescriptionsSetting, Type: "list",
			Doc: "OpenAPI files that the build generates the interfaces of controllers from, if they are not found.",
		}},
	}
}

// Analyze implements lane.Lane.
func (l *Lane) Analyze(_ context.Context, run *lane.Run) error {
	l.models.Use(run.Libraries)
	return l.linker.Analyze(run)
}
