package dynsql_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
)

func script(t *testing.T, sql string) []dynsql.Node {
	t.Helper()
	statement, err := mapperxml.Script("<script>" + sql + "</script>")
	if err != nil {
		t.Fatal(err)
	}
	return statement.Body
}

func environment(t *testing.T, fragments map[string]string) dynsql.Environment {
	t.Helper()
	return dynsql.Environment{Fragment: func(id, _ string) dynsql.Fragment {
		sql, found := fragments[id]
		return dynsql.Fragment{Found: found, Body: script(t, sql)}
	}}
}

func TestRenderings(t *testing.T) {
	fragments := map[string]string{
		"columns": `${alias}.id, ${alias}.name <if test="'${alias}' == 'u'">, u.email</if>`,
		"outer":   `<include refid="${which}"><property name="alias" value="${alias}2"/></include>`,
	}
	tests := []struct {
		name, sql string
		want      []string
	}{
		{"independent conditions share one rendering",
			`select a from t <where><if test="b != null">and b = #{b,jdbcType=INTEGER}</if><if test="c != null">or c = #{c}</if></where>`,
			[]string{"select a from t WHERE b = ? or c = ?"}},
		{"each case of a choice",
			`select <choose><when test="x">a</when><when test="y">b</when><otherwise>c</otherwise></choose> from t`,
			[]string{"select a from t", "select b from t", "select c from t"}},
		{"conditions that exclude one another",
			`select 1 from <if test="kind == 'a'">ta</if><if test='"b".equals(kind)'>tb</if> <if test="kind neq 'a'">where z = 1</if>`,
			[]string{"select 1 from ta", "select 1 from tb where z = 1"}},
		{"empty and non-empty lists",
			`select 1 from <if test="l != null and l.size() > 0">ta</if><if test="l == null || l.isEmpty()">tb</if>`,
			[]string{"select 1 from ta", "select 1 from tb"}},
		{"alternatives whose tests do not show it",
			`select 1 from t <where><if test="a">a = 1</if><if test="b">b = 2</if><if test="c">and c = 3</if></where>
			 <if test="p">order by p</if><if test="q">order by q</if>`,
			[]string{"select 1 from t WHERE a = 1 and c = 3 order by p", "select 1 from t WHERE b = 2 order by q"}},
		{"an impossible test still gets its turn",
			`select 1 from t <if test="a == 1 and a == 2">where a = 1</if>`,
			[]string{"select 1 from t where a = 1"}},
		{"set, trim and foreach",
			`update t <set><if test="a">a = #{a},</if></set> <trim prefix="where" prefixOverrides="AND |OR ">
			 order_id in <foreach collection="ids" open="(" separator="," close=")">#{id}</foreach></trim>`,
			[]string{"update t SET a = ? where order_id in ( ? )"}},
		{"comments go, quoted text stays",
			"select a, -- b,\n /* c, */ '-- x  y' from t <!-- d --> where e <![CDATA[<]]>= 1 # f\n order by ${ sort }",
			[]string{"select a, '-- x  y' from t where e <= 1 order by ${sort}"}},
		{"properties reach nested fragments and their tests",
			`select <include refid="columns"><property name="alias" value="u"/></include>,
			 <include refid="outer"><property name="which" value="columns"/><property name="alias" value="u"/></include>`,
			[]string{"select u.id, u.name , u.email , u2.id, u2.name"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := dynsql.Render(script(t, test.sql), "", environment(t, fragments))
			if diff := cmp.Diff(dynsql.Result{SQL: test.want}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDatabaseID(t *testing.T) {
	body := script(t, `select <if test="_databaseId == 'oracle'">sysdate</if><if test="_databaseId != 'oracle' and x">now()</if>`)
	for database, sql := range map[string]string{"": "select now()", "oracle": "select sysdate"} {
		want := dynsql.Result{SQL: []string{sql}, Databases: []string{"oracle"}}
		if diff := cmp.Diff(want, dynsql.Render(body, database, dynsql.Environment{})); diff != "" {
			t.Error(diff)
		}
	}
}

func TestFaultyFragmentsAreReported(t *testing.T) {
	fragments := map[string]string{"loop": `x <include refid="loop"/>`, "f40": "x"}
	for i := range 40 {
		fragments[fmt.Sprint("f", i)] = strings.Repeat(fmt.Sprintf(`<include refid="f%d"/>`, i+1), 2)
	}
	for id, want := range map[string]string{"loop": "includes itself", "absent": "no SQL fragment", "f0": "more than 20000 elements"} {
		got := dynsql.Render(script(t, `select <include refid="`+id+`"/>`), "", environment(t, fragments))
		for _, reached := range got.Caps {
			got.Problems = append(got.Problems, reached.String())
		}
		if len(got.SQL) != 1 || len(got.Problems) != 1 || !strings.Contains(got.Problems[0], want) {
			t.Errorf("%s: %d renderings, problems %q", id, len(got.SQL), got.Problems)
		}
	}
}
