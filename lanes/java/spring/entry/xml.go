package entry

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
)

// An xmlEntry is a bean's method that Spring XML schedules or subscribes. Its
// class is empty when the bean is declared by an annotation.
type xmlEntry struct{ bean, class, method, kind, name string }

type xmlKey struct{ module int }

func declaredInXML(file *model.File) []xmlEntry {
	return model.Memo(file.World(), xmlKey{file.Module.Index}, func() (all []xmlEntry) {
		env := setting.Env(file)
		for _, task := range env.Elements("scheduled") {
			when := cmp.Or(task.Attr("cron"), task.Attr("fixed-rate"), task.Attr("fixed-delay"))
			all = append(all, xmlEntry{bean: task.Attr("ref"), method: task.Attr("method"), kind: schedule, name: when})
		}
		for _, listener := range env.Elements("listener") {
			from := cmp.Or(listener.Attr("destination"), listener.Attr("queues"), listener.Attr("queue-names"))
			all = append(all, xmlEntry{bean: listener.Attr("ref"), method: cmp.Or(listener.Attr("method"), "onMessage"), kind: queue, name: from})
		}
		for _, job := range env.Beans("MethodInvokingJobDetailFactoryBean") {
			all = append(all, xmlEntry{bean: reference(job, "targetObject"), method: env.Value(job, "targetMethod"), kind: schedule, name: job.Attr("id")})
		}
		all = slices.DeleteFunc(all, func(e xmlEntry) bool { return e.bean == "" })
		beans := env.Elements("bean")
		for i, e := range all {
			if at := slices.IndexFunc(beans, func(b config.Element) bool { return cmp.Or(b.Attr("id"), b.Attr("name")) == e.bean }); at >= 0 {
				all[i].class = beans[at].Attr("class")
			}
		}
		return all
	})
}

func reference(bean config.Element, property string) string {
	for node := range bean.Each("property") {
		if node.Attr("name") == property {
			return cmp.Or(node.Attr("ref"), node.Child("ref").Attr("bean"))
		}
	}
	return bean.Attr(property + "-ref")
}
