package livedb

// queries give rows of the same shape on every server. They read only the server's catalog.
type queries struct{ session, tables, columns, foreignKeys, indexes, parents, objects string }

var postgresQueries = queries{
	session: `SELECT 'postgresql', current_database(), coalesce(current_schema(), '')`,
	tables: `
		SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), c.relkind = 'm', c.relispartition,
		       coalesce(pg_catalog.obj_description(c.oid, 'pg_class'), ''),
		       CASE WHEN c.relkind IN ('v', 'm') THEN pg_catalog.pg_get_viewdef(c.oid) ELSE '' END
		FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'`,
	columns: `
		SELECT n.nspname, c.relname, a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod), a.attnotnull,
		       a.atthasdef OR a.attidentity <> '',
		       EXISTS (SELECT FROM pg_catalog.pg_constraint k
		               WHERE k.conrelid = c.oid AND k.contype = 'p' AND a.attnum = ANY (k.conkey)),
		       coalesce(pg_catalog.col_description(c.oid, a.attnum), ''), a.attidentity <> '', a.attidentity = 'a',
		       CASE WHEN to_jsonb(a) ->> 'attgenerated' <> '' THEN pg_catalog.pg_get_expr(d.adbin, d.adrelid) ELSE '' END,
		       coalesce((SELECT min(s.oid::regclass::text) FROM pg_catalog.pg_depend p
		                 JOIN pg_catalog.pg_class s ON s.oid = p.refobjid
		                 WHERE p.classid = 'pg_catalog.pg_attrdef'::regclass AND p.objid = d.oid AND s.relkind = 'S'), ''),
		       false
		FROM pg_catalog.pg_attribute a
		JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
		WHERE a.attnum > 0 AND NOT a.attisdropped AND c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^pg_'
		ORDER BY c.oid, a.attnum`,
	foreignKeys: `
		SELECT n.nspname, c.relname, k.conname, a.attname, tn.nspname, tc.relname, ta.attname,
		       CASE k.confdeltype WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE '' END,
		       CASE k.confupdtype WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE '' END
		FROM pg_catalog.pg_constraint k
		CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY AS pair (own, target, place)
		JOIN pg_catalog.pg_class c ON c.oid = k.conrelid
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = pair.own
		JOIN pg_catalog.pg_class tc ON tc.oid = k.confrelid
		JOIN pg_catalog.pg_namespace tn ON tn.oid = tc.relnamespace
		JOIN pg_catalog.pg_attribute ta ON ta.attrelid = tc.oid AND ta.attnum = pair.target
		WHERE k.contype = 'f'
		ORDER BY c.oid, k.conname, pair.place`,
	indexes: `
		SELECT n.nspname, c.relname, x.relname, i.indisprimary, i.indisunique, false,
		       EXISTS (SELECT FROM pg_catalog.pg_constraint k WHERE k.conindid = x.oid AND k.contype <> 'f'),
		       i.indpred IS NOT NULL, i.indkey[place - 1] = 0, place > i.indnkeyatts,
		       pg_catalog.pg_get_indexdef(x.oid, place, true)
		FROM pg_catalog.pg_index i
		CROSS JOIN generate_series(1, i.indnatts) AS place
		JOIN pg_catalog.pg_class x ON x.oid = i.indexrelid
		JOIN pg_catalog.pg_class c ON c.oid = i.indrelid
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE n.nspname !~ '^pg_'
		ORDER BY c.oid, x.relname, place`,
	parents: `
		SELECT n.nspname, c.relname, pn.nspname, p.relname
		FROM pg_catalog.pg_inherits i
		JOIN pg_catalog.pg_class c ON c.oid = i.inhrelid
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		JOIN pg_catalog.pg_class p ON p.oid = i.inhparent
		JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
		ORDER BY c.oid, i.inhseqno`,
	objects: `
		SELECT kind, nspname, name, label, owner, owning FROM (
		  SELECT 'type' AS kind, t.typnamespace AS space, t.typname AS name, e.enumlabel::text AS label,
		         e.enumsortorder AS place, '' AS owner, '' AS owning
		  FROM pg_catalog.pg_type t JOIN pg_catalog.pg_enum e ON e.enumtypid = t.oid
		  UNION ALL
		  SELECT 'sequence', s.relnamespace, s.relname, NULL, 0, coalesce(c.relname::text, ''), coalesce(a.attname::text, '')
		  FROM pg_catalog.pg_class s
		  LEFT JOIN pg_catalog.pg_depend p ON p.classid = s.tableoid AND p.objid = s.oid AND p.deptype IN ('a', 'i')
		  LEFT JOIN pg_catalog.pg_class c ON c.oid = p.refobjid
		  LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = p.refobjsubid
		  WHERE s.relkind = 'S'
		) o JOIN pg_catalog.pg_namespace n ON n.oid = o.space
		WHERE nspname !~ '^pg_'
		ORDER BY kind, nspname, name, place`,
}

var mysqlQueries = queries{
	session: `SELECT IF(version() LIKE '%MariaDB%', 'mariadb', 'mysql'), database(), ''`,
	tables: `
		SELECT '', t.table_name, t.table_type = 'VIEW', false, false, IF(t.table_type = 'VIEW', '', t.table_comment),
		       coalesce(v.view_definition, '')
		FROM information_schema.tables t
		LEFT JOIN information_schema.views v ON v.table_schema = database() AND v.table_name = t.table_name
		WHERE t.table_schema = database() AND t.table_type <> 'SEQUENCE'`,
	columns: `
		SELECT '', table_name, column_name, column_type, is_nullable = 'NO',
		       coalesce(column_default, 'NULL') <> 'NULL' OR extra LIKE '%auto_increment%' OR extra LIKE '%GENERATED%'
		         OR data_type = 'enum' AND is_nullable = 'NO',
		       column_key = 'PRI', column_comment, extra LIKE '%auto_increment%', false,
		       coalesce(generation_expression, ''), '', extra LIKE '%INVISIBLE%'
		FROM information_schema.columns
		WHERE table_schema = database()
		ORDER BY table_name, ordinal_position`,
	foreignKeys: `
		SELECT '', k.table_name, k.constraint_name, k.column_name,
		       IF(k.referenced_table_schema = database(), '', k.referenced_table_schema), k.referenced_table_name,
		       k.referenced_column_name, coalesce(r.delete_rule, ''), coalesce(r.update_rule, '')
		FROM information_schema.key_column_usage k
		LEFT JOIN information_schema.referential_constraints r
		  ON r.constraint_schema = database() AND r.table_name = k.table_name AND r.constraint_name = k.constraint_name
		WHERE k.table_schema = database() AND k.referenced_table_name IS NOT NULL
		ORDER BY k.table_name, k.constraint_name, k.ordinal_position`,
	indexes: `
		SELECT '', table_name, index_name, index_name = 'PRIMARY', non_unique = 0, index_type = 'FULLTEXT', non_unique = 0,
		       false, column_name IS NULL, false, coalesce(column_name, '')
		FROM information_schema.statistics
		WHERE table_schema = database()
		ORDER BY table_name, index_name, seq_in_index`,
	objects: `
		SELECT 'sequence', '', table_name, NULL, '', '' FROM information_schema.tables
		WHERE table_schema = database() AND table_type = 'SEQUENCE'
		ORDER BY table_name`,
}
