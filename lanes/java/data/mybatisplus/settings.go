package mybatisplus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const camelCase = "mapUnderscoreToCamelCase"

// namingSetters maps the setters of DbConfig and MybatisConfiguration to their properties.
var namingSetters = map[string]string{
	"setTablePrefix": "tablePrefix", "setSchema": "schema", "setTableFormat": "tableFormat",
	"setColumnFormat":     "columnFormat",
	"setLogicDeleteField": "logicDeleteField", "setTableUnderline": "tableUnderline", "setCapitalMode": "capitalMode",
	"setUpdateStrategy": "updateStrategy", "setMapUnderscoreToCamelCase": camelCase,
}

// propertySetBy returns the naming property that a call sets, if any. In a chain of setters,
// only the first has a receiver whose type is known.
func propertySetBy(call model.Call, file *model.File) string {
	property := namingSetters[call.Name()]
	if property == "" || len(call.Args()) != 1 || !call.Method().IsLibrary() || !importsConfiguration(file) {
		return ""
	}
	for {
		if class := call.ReceiverType().Erasure(); class != nil &&
			(strings.HasSuffix(class.Name, "DbConfig") || class.Name == "MybatisConfiguration") {
			return property
		}
		var chained bool
		call, chained = call.Receiver().Call()
		if !chained {
			return ""
		}
		if call.Name() == "getDbConfig" {
			return property
		}
	}
}

func importsConfiguration(file *model.File) bool {
	return !file.Test && slices.ContainsFunc(file.Imports(), func(i model.Import) bool {
		rest, found := strings.CutPrefix(i.Name, "com.baomidou.mybatisplus.core")
		return found && (rest == "" || rest == ".MybatisConfiguration" || strings.HasPrefix(rest, ".config"))
	})
}

// A codedSetting is a property that a configuration class sets.
type codedSetting struct {
	file            *model.File
	property, value string
}

type codedMemo struct{}

func codedSettings(w *model.World) []codedSetting {
	return model.Memo(w, codedMemo{}, func() (settings []codedSetting) {
		for _, class := range w.Annotated("org.springframework.context.annotation.Bean") {
			for _, m := range class.Methods() {
				if !importsConfiguration(class.File()) || !m.HasBody() {
					continue
				}
				for call := range model.FrameOf(m).Calls() {
					if property := propertySetBy(call, class.File()); property != "" &&
						call.Arg(0).Const().Kind > model.NotConstant {
						settings = append(settings, codedSetting{class.File(), property, call.Arg(0).Const().Text})
					}
				}
			}
		}
		return settings
	})
}

// setting returns a naming property for the entities of a file. Code runs after the properties are bound, so it wins.
func setting(file *model.File, name string) string {
	w := file.World()
	for _, s := range codedSettings(w) {
		if s.property == name && file.Reaches(s.file) {
			return s.value
		}
	}
	env := w.Config.For(file.Module)
	if name == camelCase {
		return env.Get("mybatis-plus.configuration.map-underscore-to-camel-case")
	}
	value := env.Get("mybatis-plus.global-config.db-config." + name)
	for _, bean := range env.Beans("DbConfig") {
		value = cmp.Or(value, env.Value(bean, name))
	}
	if strings.Contains(value, "${") {
		return ""
	}
	return value
}

// reportSetting names a property that is set in a way that codedSettings does not follow.
func reportSetting(out *link.Out, call model.Call) {
	property := propertySetBy(call, out.File)
	isRead := func(s codedSetting) bool { return s.file == out.File && s.property == property }
	if property != "" && !out.InCopy() && !slices.ContainsFunc(codedSettings(out.World), isRead) {
		out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
			Kind: fact.GapTechnology, Name: "MyBatis-Plus naming chosen at run time", Line: call.Line(),
			Reason: property + " is not a constant in a class with @Bean methods, so the default applies",
		})
	}
}
