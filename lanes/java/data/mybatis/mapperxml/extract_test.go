package mapperxml

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
)

func mapper(prolog, elements string) []byte {
	return []byte(prolog + "\n<mapper namespace=\"n\">\n" + elements + "\n</mapper>\n")
}

func rendered(f *File) map[string]string {
	all := map[string]string{}
	for _, s := range f.Statements {
		all[s.ID] = strings.Join(dynsql.Render(s.Body, "", dynsql.Environment{}).SQL, "; ")
	}
	return all
}

func TestStatementsOfAwkwardFiles(t *testing.T) {
	gbk := func(prolog, elements string) []byte {
		text, err := simplifiedchinese.GBK.NewEncoder().Bytes(mapper(prolog, elements))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	tests := []struct {
		name    string
		text    []byte
		want    map[string]string
		problem string
	}{
		{"declared encoding", gbk(`<?xml version="1.0" encoding="GBK"?>`, `<select id="a">select 名 from t</select>`),
			map[string]string{"a": "select 名 from t"}, ""},
		{"undeclared encoding in comments", gbk("", "<!-- 名 --><select id=\"a\">select 1 -- 名\n</select>"),
			map[string]string{"a": "select 1"}, ""},
		{"converted from UTF-16", mapper(`<?xml version="1.0" encoding="UTF-16"?>`, `<select id="a">select 1</select>`),
			map[string]string{"a": "select 1"}, ""},
		{"unknown encoding", gbk(`<?xml version="1.0" encoding="x-none"?>`, "<!-- 名 -->"), map[string]string{}, "x-none"},
		{"entities", mapper(`<!DOCTYPE mapper [<!ENTITY a "id, name"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "other.txt">]>`,
			`<select id="a">select &a;, &b;, &c;</select>`),
			map[string]string{"a": "select id, name, ${entity b}, ${entity c}"}, ""},
		{"unclosed statement", mapper("", `<select id="a">select 1 <select id="b">select 2</select>`),
			map[string]string{"a": "select 1", "b": "select 2"}, "<select> is never closed"},
		{"bare less-than", mapper("", `<select id="a">select 1 < 2</select> <delete id="b">delete from t</delete>`),
			map[string]string{"a": "select 1", "b": "delete from t"}, "malformed XML"},
		{"deep nesting", mapper("", `<select id="a">`+strings.Repeat("<if>", 50_000)+`</select><select id="b">select 2</select>`),
			map[string]string{"a": "", "b": "select 2"}, "nested"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := Extract(test.text)
			if diff := cmp.Diff(test.want, rendered(f)); diff != "" {
				t.Error(diff)
			}
			if (f.Problem == nil) != (test.problem == "") || f.Problem != nil && !strings.Contains(f.Problem.Message, test.problem) {
				t.Errorf("problem = %v, want %q", f.Problem, test.problem)
			}
		})
	}
}

func TestOtherXMLIsUnrelated(t *testing.T) {
	if f := Extract([]byte(`<configuration><mappers><mapper resource="a.xml"/></mappers></configuration>`)); f.Format != Unrelated {
		t.Errorf("format = %v", f.Format)
	}
}

func TestDigestFollowsTokensOnly(t *testing.T) {
	digest := func(sql string) uint64 {
		return Extract(mapper("", `<select id="a">`+sql+`</select>`)).Statements[0].Digest
	}
	base := digest(`select a,b from t <if test="x!=null">where c=#{c}</if>`)
	if base != digest("\r\n select a, b <!-- why -->\r\n from t -- note\r\n<if test=\"x != null\"> where c = #{c} </if> ") {
		t.Error("layout or comments changed the digest")
	}
	if base == digest(`select a,b from t <if test="x!=null">where c=#{d}</if>`) {
		t.Error("another parameter kept the digest")
	}
}

func TestSpanIsByteExact(t *testing.T) {
	const element = "<select id=\"a\">\r\nselect 'é'\r\n</select>"
	text := mapper("<!-- é -->", "  "+element)
	span := Extract(text).Statements[0].Span
	if got := string(text[span.Start:span.End]); got != element || span.Line != 3 || span.Column != 3 || span.EndLine != 5 {
		t.Errorf("span %+v holds %q", span, got)
	}
}

func FuzzExtract(f *testing.F) {
	f.Add(mapper(`<!DOCTYPE mapper [<!ENTITY a "b">]>`, `<sql id="s">&a; ${p}</sql><resultMap id="r" extends="r"><case select="x"/></resultMap>`))
	f.Add(mapper("", `<update id="u">update t <set><if test="!(a == 'x' or b.size() gt 0)">a = #{a},</if></set><include refid="s"/></update>`))
	f.Add(mapper("", `<select id="c"><choose><when test="_databaseId neq 'h2'">a -- b</when><otherwise>'c'</otherwise></choose></select>`))
	f.Fuzz(func(t *testing.T, text []byte) {
		file := Extract(text)
		rendered(file)
		for _, s := range file.Statements {
			if s.Span.Start > s.Span.End || s.Span.End > len(text) || s.Span.Line < 1 || s.Span.EndLine < s.Span.Line {
				t.Errorf("statement %q has the span %+v in %d bytes", s.ID, s.Span, len(text))
			}
		}
	})
}
