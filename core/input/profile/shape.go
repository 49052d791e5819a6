package profile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// checkShape compares decoded JSON with the type that it is to fill. Unlike
// the decoder, it minds the case of keys and names the whole path to a fault.
func checkShape(key string, value any, want reflect.Type) error {
	if wanted, fits := describeFit(value, want.Kind()); !fits {
		if key == "" {
			return fmt.Errorf("it must be %s", wanted)
		}
		return fmt.Errorf("%q must be %s", key, wanted)
	}
	if want.Kind() == reflect.Interface {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			if err := checkShape(fmt.Sprintf("%s[%d]", key, i), item, want.Elem()); err != nil {
				return err
			}
		}
	case map[string]any:
		return checkMembers(key, value, memberTypes(value, want))
	}
	return nil
}

func describeFit(value any, kind reflect.Kind) (wanted string, fits bool) {
	number, isNumber := value.(float64)
	switch kind {
	case reflect.String:
		return "a string", is[string](value)
	case reflect.Bool:
		return "true or false", is[bool](value)
	case reflect.Int:
		return "a whole number", isNumber && number == math.Trunc(number)
	case reflect.Float64:
		return "a number", isNumber
	case reflect.Slice:
		return "a list", is[[]any](value)
	case reflect.Map, reflect.Struct:
		return "an object", is[map[string]any](value)
	default:
		return "", true
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func memberTypes(object map[string]any, want reflect.Type) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	if want.Kind() == reflect.Map {
		for name := range object {
			types[name] = want.Elem()
		}
		return types
	}
	for _, field := range reflect.VisibleFields(want) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			types[name] = field.Type
		}
	}
	return types
}

func checkMembers(key string, object map[string]any, types map[string]reflect.Type) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		member := strings.TrimPrefix(key+"."+name, ".")
		want, known := types[name]
		if !known {
			choices := cmp.Or(strings.Join(slices.Sorted(maps.Keys(types)), ", "), "none")
			return fmt.Errorf("the key %q is unknown; known there: %s", member, choices)
		}
		if err := checkShape(member, object[name], want); err != nil {
			return err
		}
	}
	return nil
}

var settingTypes = map[string]reflect.Type{
	"string": reflect.TypeFor[string](), "bool": reflect.TypeFor[bool](), "number": reflect.TypeFor[float64](),
	"list": reflect.TypeFor[[]string](), "map": reflect.TypeFor[map[string]string](),
}

// CheckLanes holds what the profile says of lanes against their descriptions.
// A skipped lane was not asked for one, so nothing is required of it.
func (p Profile) CheckLanes(lanes []wire.Description) error {
	settings := map[string]map[string]reflect.Type{}
	for _, lane := range lanes {
		settings[lane.Name] = map[string]reflect.Type{}
		for _, setting := range lane.Settings {
			settings[lane.Name][setting.Key] = settingTypes[setting.Type]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.LaneRoots)) {
		if settings[name] == nil && !slices.Contains(p.SkipLanes, name) {
			return fmt.Errorf("the key %q names no lane that was found", "laneRoots."+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Lanes)) {
		if slices.Contains(p.SkipLanes, name) {
			continue
		}
		if settings[name] == nil {
			return fmt.Errorf("the key %q names no lane that was found", "lanes."+name)
		}
		if err := checkMembers("lanes."+name, p.Lanes[name], settings[name]); err != nil {
			return err
		}
	}
	return nil
}
