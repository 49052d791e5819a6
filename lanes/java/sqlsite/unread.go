package sqlsite

import (
	"github.com/cascade-graph/cascade/lanes/java/link"
	"github.com/cascade-graph/cascade/lanes/java/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// unread lists the entry points of data access libraries that no framework reads.
var unread = []struct {
	library string
	classes []string
}{
	{"iBATIS 2", []string{
		"com.ibatis.sqlmap.client.SqlMapClient", "org.springframework.orm.ibatis.SqlMapClientTemplate",
		"org.springframework.orm.ibatis.support.SqlMapClientDaoSupport",
		"egovframework.rte.psl.dataaccess.EgovAbstractDAO", "org.egovframe.rte.psl.dataaccess.EgovAbstractDAO",
	}},
	{"MyBatis-Flex", []string{
		"com.mybatisflex.core.BaseMapper", "com.mybatisflex.core.service.IService", "com.mybatisflex.spring.service.impl.ServiceImpl",
	}},
	{"MyBatis Dynamic SQL", []string{"org.mybatis.dynamic.sql.util.mybatis3.MyBatis3Utils"}},
	{"jOOQ", []string{"org.jooq.DSLContext"}},
	{"Jdbi", []string{"org.jdbi.v3.core.Jdbi", "org.jdbi.v3.core.Handle"}},
	{"SimpleJdbcCall", []string{"org.springframework.jdbc.core.simple.SimpleJdbcCall"}},
}

type unreadKey struct{ *model.Class }

// Unread reports each call into such a library as a gap, so that it is not taken for no data access.
func Unread() link.Framework {
	return link.Framework{Call: func(out *link.Out, call model.Call) {
		class := call.ReceiverType().Erasure()
		if class == nil || call.Method() != nil {
			return
		}
		library := model.Memo(out.World, unreadKey{class}, func() string {
			for _, known := range unread {
				if class.Is(known.classes...) {
					return known.library
				}
			}
			return ""
		})
		if library != "" {
			out.GapAt(call.Expr, fact.GapStatement, library, "data access through "+library+" is not read")
		}
	}}
}
