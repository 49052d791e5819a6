package example.forum

import org.jetbrains.exposed.v1.core.*
import org.jetbrains.exposed.v1.jdbc.*
import org.jetbrains.exposed.v1.jdbc.transactions.transaction

class TopicService {
    fun open(heading: String, by: Int): Int = transaction {
        Topic.new {
            title = heading
            author = User[by]
        }.id.value
    }

    fun describe(id: Int): String = transaction {
        val topic = Topic[id]
        "${topic.title} by ${topic.author.name}: ${topic.posts.map { it.body }} ${topic.tags.map { it.label }}"
    }

    fun unlocked(): List<String> = transaction { Topic.find { Topics.locked eq false }.map { it.title } }

    fun lock(id: Int) = transaction { Topic.findById(id)?.locked = true }

    fun tag(id: Int, label: String) = transaction { Topic[id].tags = Tag.find { Tags.label eq label } }

    fun delete(id: Int) = transaction { Topic[id].delete() }

    fun reply(id: Int, texts: List<String>) = transaction {
        PostsTable.batchInsert(texts) { text ->
            this[PostsTable.topic] = id
            this[PostsTable.body] = text
        }.size
    }

    fun erase(post: Int) = transaction { PostsTable.deleteWhere { id eq post } }

    fun activity(): Map<String, Long> = transaction {
        val posts = PostsTable.id.count()
        (Topics innerJoin PostsTable).select(Topics.title, posts).groupBy(Topics.title)
            .associate { it[Topics.title] to it[posts] }
    }
}
