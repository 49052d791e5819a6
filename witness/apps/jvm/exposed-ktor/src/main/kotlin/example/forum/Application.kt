package example.forum

import io.ktor.http.HttpStatusCode
import io.ktor.server.application.*
import io.ktor.server.auth.*
import io.ktor.server.engine.embeddedServer
import io.ktor.server.netty.Netty
import io.ktor.server.response.*
import io.ktor.server.routing.*
import io.ktor.server.util.getOrFail
import java.lang.System.getenv
import org.jetbrains.exposed.v1.jdbc.Database

fun main() {
    val url = "jdbc:postgresql://${getenv("DB_HOST")}:${getenv("DB_PORT")}/${getenv("DB_NAME")}"
    Database.connect(url, user = getenv("DB_USER"))
    embeddedServer(Netty, getenv("PORT").toInt(), "127.0.0.1", module = Application::forum).start(wait = true)
}

fun Application.forum() {
    val users = UserService()
    install(Authentication) {
        bearer("member") {
            authenticate { credential -> if (users.knows(credential.token)) UserIdPrincipal("member") else null }
        }
    }
    routing {
        userRoutes(users)
        authenticate("member") { topicRoutes(TopicService()) }
    }
}

private fun RoutingContext.text(name: String): String = call.parameters.getOrFail(name)

private fun RoutingContext.number(name: String): Int = text(name).toInt()

fun Route.userRoutes(users: UserService) {
    route("/users") {
        post { call.respondText("${users.register(text("name"), text("token"))}") }
        get { call.respondText("${users.ranking()}") }
        post("/{id}/praise") { call.respondText("${users.praise(number("id"))}") }
        delete("/karma") {
            users.resetKarma()
            call.respond(HttpStatusCode.NoContent)
        }
    }
    put("/settings/{name}") { call.respondText("${users.configure(text("name"), text("value"))}") }
}

fun Route.topicRoutes(topics: TopicService) {
    route("/topics") {
        post { call.respondText("${topics.open(text("title"), number("by"))}") }
        get { call.respondText("${topics.unlocked()}") }
        get("/activity") { call.respondText("${topics.activity()}") }
        route("/{id}") {
            get { call.respondText(topics.describe(number("id"))) }
            post("/posts") { call.respondText("${topics.reply(number("id"), text("texts").split(","))}") }
            put("/tag") {
                topics.tag(number("id"), text("label"))
                call.respond(HttpStatusCode.NoContent)
            }
            post("/lock") {
                topics.lock(number("id"))
                call.respond(HttpStatusCode.NoContent)
            }
            delete {
                topics.delete(number("id"))
                call.respond(HttpStatusCode.NoContent)
            }
        }
    }
    delete("/posts/{id}") { call.respondText("${topics.erase(number("id"))}") }
}
