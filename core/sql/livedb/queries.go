package livedb

// queries give rows of the same shape on every server. They read only the server's catalog.
type queries struct{ session, tables, columns, foreignKeys string }

var postgresQueries = queries{
	session: `SELECT 'postgresql', current_database(), coalesce(current_schema(), '')`,
	tables: `
		SELECT n.nspname, c.relname, c.relkind IN ('v', 'm'), coalesce(pg_catalog.obj_description(c.oid, 'pg_class'), ''),
		       CASE WHEN c.relkind IN ('v', 'm') THEN pg_catalog.pg_get_viewdef(c.oid) ELSE '' END
		FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'`,
	columns: `
		SELECT n.nspname, c.relname, a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod), a.attnotnull,
		       a.atthasdef OR a.attidentity <> '',
		       EXISTS (SELECT FROM pg_catalog.pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'p' AND a.attnum = ANY (k.conkey)),
		       coalesce(pg_catalog.col_description(c.oid, a.attnum), '')
		FROM pg_catalog.pg_attribute a
		JOIN pg_catalog.pg_class c ON c.oid = a.attrelid
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		WHERE a.attnum > 0 AND NOT a.attisdropped AND c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^pg_'
		ORDER BY c.oid, a.attnum`,
	foreignKeys: `
		SELECT n.nspname, c.relname, k.conname, a.attname, tn.nspname, tc.relname, ta.attname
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
}

var mysqlQueries = queries{
	session: `SELECT IF(version() LIKE '%MariaDB%', 'mariadb', 'mysql'), database(), ''`,
	tables: `
		SELECT '', t.table_name, t.table_type = 'VIEW', IF(t.table_type = 'VIEW', '', t.table_comment), coalesce(v.view_definition, '')
		FROM information_schema.tables t
		LEFT JOIN information_schema.views v ON v.table_schema = database() AND v.table_name = t.table_name
		WHERE t.table_schema = database() AND t.table_type <> 'SEQUENCE'`,
	columns: `
		SELECT '', table_name, column_name, column_type, is_nullable = 'NO',
		       coalesce(column_default, 'NULL') <> 'NULL' OR extra LIKE '%auto_increment%' OR extra LIKE '%GENERATED%'
		         OR data_type = 'enum' AND is_nullable = 'NO',
		       column_key = 'PRI', column_comment
		FROM information_schema.columns
		WHERE table_schema = database()
		ORDER BY table_name, ordinal_position`,
	foreignKeys: `
		SELECT '', table_name, constraint_name, column_name,
		       IF(referenced_table_schema = database(), '', referenced_table_schema), referenced_table_name, referenced_column_name
		FROM information_schema.key_column_usage
		WHERE table_schema = database() AND referenced_table_name IS NOT NULL
		ORDER BY table_name, constraint_name, ordinal_position`,
}
