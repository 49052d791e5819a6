package example.forum

import org.jetbrains.exposed.v1.core.dao.id.EntityID
import org.jetbrains.exposed.v1.dao.IntEntity
import org.jetbrains.exposed.v1.dao.IntEntityClass

class User(id: EntityID<Int>) : IntEntity(id) {
    companion object : IntEntityClass<User>(Users)

    var name by Users.name
    var karma by Users.karma
}

class Topic(id: EntityID<Int>) : IntEntity(id) {
    companion object : IntEntityClass<Topic>(Topics)

    var title by Topics.title
    var locked by Topics.locked
    var author by User referencedOn Topics.author
    var tags by Tag via TopicTags
    val posts by Post referrersOn PostsTable.topic
}

class Post(id: EntityID<Int>) : IntEntity(id) {
    companion object : IntEntityClass<Post>(PostsTable)

    var body by PostsTable.body
}

class Tag(id: EntityID<Int>) : IntEntity(id) {
    companion object : IntEntityClass<Tag>(Tags)

    var label by Tags.label
}
