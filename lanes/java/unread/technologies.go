package unread

// A technology is known by the starts of its classes' qualified names.
type technology struct {
	name, reason string
	prefixes     []string
}

// What a technology keeps from view.
const (
	sql    = "the SQL that it runs is not read"
	store  = "it is no relational database, and what is kept there is not in the graph"
	remote = "its calls are not followed to the service that answers them"
	ways   = "the requests that it serves are not among the endpoints"
)

const springData = "org.springframework.data."

var grpc = technology{"gRPC", remote, []string{"io.grpc.stub.", "net.devh.boot.grpc."}}

var technologies = []technology{
	{"jOOQ", sql, []string{"org.jooq.DSLContext", "org.jooq.impl.", "org.jooq.UpdatableRecord"}},
	{"Querydsl SQL", sql, []string{"com.querydsl.sql.", "com.querydsl.jpa.sql.", "com.mysema.query."}},
	{"Jdbi", sql, []string{"org.jdbi.", "org.skife.jdbi."}},
	{"iBATIS 2", sql, []string{
		"com.ibatis.", "org.springframework.orm.ibatis.", "egovframework.rte.psl.dataaccess.EgovAbstractDAO", "org.egovframe.rte.psl.dataaccess.EgovAbstractDAO",
	}},
	{"MyBatis-Flex", sql, []string{"com.mybatisflex.core.BaseMapper", "com.mybatisflex.core.service.", "com.mybatisflex.spring.service."}},
	{"SimpleJdbcCall", sql, []string{"org.springframework.jdbc.core.simple.SimpleJdbcCall"}},
	{"MiniDao", sql, []string{"org.jeecgframework.minidao.annotation."}},
	{"Ebean", sql, []string{"io.ebean."}},
	{"Blaze-Persistence", sql, []string{"com.blazebit.persistence."}},
	{"Hibernate Envers", "its audit tables are not read", []string{"org.hibernate.envers."}},
	{"Panache", sql, []string{"io.quarkus.hibernate.orm.panache.Panache", "io.quarkus.hibernate.reactive.panache."}},
	{"Micronaut Data", sql, []string{"io.micronaut.data."}},
	{"Spring Data JDBC", sql, []string{springData + "relational.core.mapping.", springData + "jdbc.repository.", springData + "jdbc.core.JdbcAggregate"}},
	{"R2DBC", sql, []string{springData + "r2dbc.", "org.springframework.r2dbc.", "io.r2dbc.", springData + "repository.reactive."}},
	{"MongoDB", store, []string{springData + "mongodb.", "com.mongodb.", "dev.morphia."}},
	{"Elasticsearch", store, []string{springData + "elasticsearch.", "org.elasticsearch.client.", "co.elastic.clients.elasticsearch.Elasticsearch", "org.opensearch.client."}},
	{"Cassandra", store, []string{springData + "cassandra.", "com.datastax."}},
	{"Neo4j", store, []string{springData + "neo4j.", "org.neo4j."}},
	{"Couchbase", store, []string{springData + "couchbase.", "com.couchbase."}},
	{"DynamoDB", store, []string{"software.amazon.awssdk.services.dynamodb.DynamoDb", "software.amazon.awssdk.enhanced.dynamodb.", "com.amazonaws.services.dynamodbv2."}},
	{"Thrift", remote, []string{"org.apache.thrift.TServiceClient"}},
	grpc,
	{"JAX-RS client", remote, []string{"jakarta.ws.rs.client.", "javax.ws.rs.client."}},
	{"Stripes", ways, []string{"net.sourceforge.stripes.action.ActionBean"}},
	{"Struts", ways, []string{"org.apache.struts.action.Action", "org.apache.struts.actions.", "org.apache.struts2.", "com.opensymphony.xwork2.Action"}},
	{"JAX-WS", ways, []string{"jakarta.jws.", "javax.jws.", "org.springframework.ws.server.endpoint.annotation."}},
	{"JavaServer Faces", ways, []string{"jakarta.faces.view.", "javax.faces.view.", "javax.faces.bean."}},
	{"Vaadin", ways, []string{"com.vaadin.flow.router.Route"}},
	{"Wicket", ways, []string{"org.apache.wicket.markup.html.WebPage"}},
	{"Micronaut HTTP", ways, []string{"io.micronaut.http.annotation.Controller"}},
	{"Spring MVC's Controller interface", ways, []string{"org.springframework.web.servlet.mvc.Controller", "org.springframework.web.servlet.mvc.AbstractController"}},
}
