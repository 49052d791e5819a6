package example.forum

import org.jetbrains.exposed.v1.core.ReferenceOption
import org.jetbrains.exposed.v1.core.Table
import org.jetbrains.exposed.v1.core.dao.id.IntIdTable

object Users : IntIdTable() {
    val name = varchar("name", 80)
    val token = varchar("api_token", 40)
    val karma = integer("karma").default(0)
}

object Topics : IntIdTable("topics") {
    val title = varchar("title", 200)
    val locked = bool("locked").default(false)
    val author = reference("author_id", Users)
}

object PostsTable : IntIdTable() {
    val body = text("body")
    val topic = reference("topic_id", Topics, onDelete = ReferenceOption.CASCADE)
}

object Tags : IntIdTable("tags") {
    val label = varchar("label", 20)
}

object TopicTags : Table("topic_tags") {
    val topic = reference("topic_id", Topics, onDelete = ReferenceOption.CASCADE)
    val tag = reference("tag_id", Tags)
    override val primaryKey = PrimaryKey(topic, tag)
}

object Settings : Table("settings") {
    val name = varchar("name", 40)
    val content = text("content")
    override val primaryKey = PrimaryKey(name)
}
