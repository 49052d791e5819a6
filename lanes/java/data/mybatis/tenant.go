package mybatis

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
)

const (
	tenantHandler       = "com.baomidou.mybatisplus.extension.plugins.handler.TenantLineHandler"
	defaultTenantColumn = "tenant_id"
)

type tenantKey struct {
	module int
	test   bool
}

// TenantColumns returns the columns that the tenant plugin of MyBatis-Plus adds to the statements of a file.
func TenantColumns(file *model.File) []string {
	w := file.World()
	return model.Memo(w, tenantKey{file.Module.Index, file.Test}, func() (columns []string) {
		for _, handler := range meta.Running(meta.Subtypes(w, tenantHandler), file) {
			if column := tenantColumn(handler); column != "" && !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
		return columns
	})
}

// tenantColumn is empty if only run time knows the name.
func tenantColumn(handler *model.Class) string {
	for _, m := range handler.MethodsNamed("getTenantIdColumn") {
		if !m.HasBody() {
			continue
		}
		results := model.FrameOf(m).Results()
		if len(results) != 1 || results[0].Const().Kind != model.String {
			return ""
		}
		return results[0].Const().Text
	}
	return defaultTenantColumn
}
