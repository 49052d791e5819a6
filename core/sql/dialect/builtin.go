package dialect

import (
	"slices"
	"strings"
)

// names lists what a server has. A family is written as its start and a star.
// Erring towards "built in" costs less than a false alarm.
type names []string

func (list names) have(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(list, func(entry string) bool {
		start, isFamily := strings.CutSuffix(entry, "*")
		return entry == name || isFamily && strings.HasPrefix(name, start)
	})
}

// HasType reports whether PostgreSQL has a type built in. The grammar has respelled those of the SQL standard.
func HasType(name string) bool { return postgresTypes.have(name) }

// HasFunction reports whether PostgreSQL, or else MySQL or MariaDB, has a function built in.
func (d Dialect) HasFunction(name string) bool {
	if d.Family() == PostgreSQL {
		return commonFunctions.have(name) || postgresFunctions.have(name) || name != "uuid" && HasType(name)
	}
	return commonFunctions.have(name) || mysqlFunctions.have(name)
}

// MayProvide reports whether a type or function may come from one of PostgreSQL's extensions.
func MayProvide(extension, name string) bool {
	provided, known := extensions[extension]
	return !known || names(strings.Fields(provided)).have(name)
}

var extensions = map[string]string{
	"plpgsql": "", "btree_gin": "", "btree_gist": "", "pg_stat_statements": "pg_*",
	"uuid-ossp": "uuid_*",
	"citext":    "citext*",
	"unaccent":  "unaccent*",
	"pg_trgm":   "similarity* word_similarity* strict_word_similarity* show_* set_limit",
	"pgcrypto":  "crypt digest hmac gen_* pgp_* armor dearmor encrypt* decrypt* fips_mode",
}

var postgresTypes = names(strings.Fields(`
	bool bytea char bpchar varchar name text int2 int4 int8 float4 float8 numeric money
	serial serial2 serial4 serial8 smallserial bigserial
	date time timetz timestamp timestamptz interval bit varbit uuid json jsonb jsonpath xml
	point line lseg box path polygon circle inet cidr macaddr macaddr8 tsvector tsquery
	int4range int8range numrange daterange tsrange tstzrange
	int4multirange int8multirange nummultirange datemultirange tsmultirange tstzmultirange
	oid oidvector int2vector tid xid xid8 cid aclitem txid_snapshot refcursor
	record void trigger event_trigger cstring internal unknown language_handler fdw_handler any* reg* pg_* _*`))

var commonFunctions = names(strings.Fields(`
	abs acos asin atan atan2 ceil ceiling cos cot degrees exp floor ln log log10 mod pi pow power radians round
	sign sin sqrt tan ascii bit_* char_length character_length chr concat concat_ws convert decode encode format
	left length lower lpad ltrim md5 octet_length position regexp_* repeat replace reverse right rpad rtrim
	substr substring trim upper json* to_* date* extract now current_* session_user system_user version
	avg count max min sum any_value stddev* var_* variance cume_dist dense_rank first_value lag last_value lead
	nth_value ntile percent* rank row_number nextval setval lastval crc32*`))

var postgresFunctions = names(strings.Fields(`
	pg_* has_* lo_* ts_* txid_* array_* enum_* range_* regr_* inet_* brin_* gin_* get_* set_* make* justify_*
	bool_* covar_* generate_* quote_* string_* convert_* is* lower_* upper_* num_* trim_* xml* xpath* tsvector_*
	tsquery_* query_to_* table_to_* schema_to_* database_to_* cursor_to_* hash* int* uuid_extract_* uuidv* unicode_*
	acos* asin* atan* cosd cosh cotd sind sinh tand tanh cbrt div erf* factorial gamma gcd lcm lgamma min_scale
	random* scale setseed trunc width_bucket
	btrim casefold initcap normalize overlay parse_ident sha224 sha256 sha384 sha512 split_part starts_with strpos
	translate unistr like_escape similar_to_escape
	age clock_timestamp overlaps statement_timestamp timeofday timezone transaction_timestamp
	area bound_box center diagonal diameter height npoints pclose popen radius slope width
	abbrev broadcast family host hostmask masklen netmask network macaddr8_set7bit
	numnode phraseto_tsquery plainto_tsquery querytree setweight strip websearch_to_tsquery
	cardinality corr currval every gen_random_uuid mode multirange row_to_json unnest
	acldefault aclexplode cash_words col_description format_type mxid_age obj_description row_security_active
	shobj_description suppress_redundant_updates_trigger merge_action textcat oidvectortypes loread lowrite`))

// The grammar spells a literal such as DATE '2020-01-01' as a call of a name that starts with a quote.
var mysqlFunctions = names(strings.Fields(`
	st_* mbr* geom* as* point* line* polygon* multi* inet* is_* from_* time* utc_* uuid* sys* day* week* year* month*
	add* sub* make* period_* local* last_* cur* aes_* des_* sha* vec* column_* release_* master_* source_* gtid_*
	ps_* format_* wsrep_* substring_* bin* un* hour minute second microsecond quarter sec_to_time str_to_date
	get_format get_lock convert_tz benchmark char* char_func coalesce coercibility collation compress connection_id
	conv database default elt encrypt export_set extractvalue field find_in_set found_rows greatest group_concat
	grouping hex if ifnull insert* instr interval isnull lcase least lengthb load_file locate log2 median mid
	name_const natural_sort_key nullif nvl nvl2 oct old_password ord password quote rand random_bytes row* schema*
	sformat sleep soundex space std strcmp truncate ucase updatexml user values weight_string x y kdf '*`))
