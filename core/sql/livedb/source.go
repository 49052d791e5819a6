package livedb

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// PasswordVariable is the environment variable that holds the password.
const PasswordVariable = "CASCADE_DB_PASSWORD"

const connectTimeout = 15 * time.Second

// A Source is a database to connect to. It holds no password.
type Source struct {
	dialect dialect.Dialect
	url     *url.URL
}

// ParseSource reads a URL such as postgresql://user@host:5432/database. Its
// errors never repeat the text, which may hold a password by mistake.
func ParseSource(text string) (*Source, error) {
	const form = "write it as postgresql://user@host:5432/database or mysql://user@host:3306/database"
	u, err := url.Parse(strings.TrimPrefix(text, "jdbc:"))
	if err != nil {
		return nil, errors.New("the URL cannot be read: " + form)
	}
	_, hasPassword := u.User.Password()
	s := &Source{dialect: dialect.Named(u.Scheme).Family(), url: u}
	switch {
	case hasPassword || strings.Contains(strings.ToLower(u.Path+u.RawQuery), "password=") ||
		strings.Contains(u.Path+u.RawQuery+u.Fragment, "@"):
		return nil, errors.New("the URL must not hold a password: set " + PasswordVariable + " instead")
	case s.dialect != dialect.PostgreSQL && s.dialect != dialect.MySQL:
		return nil, errors.New("a snapshot can be taken of PostgreSQL, MySQL or MariaDB: " + form)
	case u.Hostname() == "" || s.database() == "":
		return nil, errors.New("the URL needs a host and a database: " + form)
	}
	return s, nil
}

func (s *Source) database() string { return strings.TrimPrefix(s.url.Path, "/") }

func (s *Source) String() string { return fmt.Sprintf("database %s at %s", s.database(), s.url.Host) }

func (s *Source) open(password string) (*sql.DB, error) {
	if s.dialect == dialect.PostgreSQL {
		return s.openPostgres(password)
	}
	config := mysql.NewConfig()
	config.User = cmp.Or(s.url.User.Username(), s.url.Query().Get("user"))
	config.Passwd, config.DBName = password, s.database()
	config.Net, config.Addr = "tcp", net.JoinHostPort(s.url.Hostname(), cmp.Or(s.url.Port(), "3306"))
	config.TLSConfig = cmp.Or(s.url.Query().Get("tls"), "preferred")
	config.Timeout, config.Logger = connectTimeout, &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

func (s *Source) openPostgres(password string) (*sql.DB, error) {
	address := *s.url
	address.Scheme = "postgresql"
	config, err := pgx.ParseConfig(address.String())
	if err != nil {
		return nil, err
	}
	config.Password = cmp.Or(password, config.Password)
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	if schema, given := config.RuntimeParams["currentSchema"]; given { // JDBC's name for it
		delete(config.RuntimeParams, "currentSchema")
		config.RuntimeParams["search_path"] = schema
	}
	return stdlib.OpenDB(*config), nil
}
