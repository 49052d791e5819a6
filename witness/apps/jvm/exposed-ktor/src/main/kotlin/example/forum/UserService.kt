package example.forum

import org.jetbrains.exposed.v1.core.*
import org.jetbrains.exposed.v1.jdbc.*
import org.jetbrains.exposed.v1.jdbc.transactions.transaction

class UserService {
    fun knows(token: String): Boolean = transaction { !Users.select(Users.id).where { Users.token eq token }.empty() }

    fun register(nickname: String, secret: String): Int = transaction {
        Users.insertAndGetId {
            it[name] = nickname
            it[token] = secret
        }.value
    }

    fun ranking(): List<String> = transaction {
        Users.selectAll().orderBy(Users.karma to SortOrder.DESC).map { it[Users.name] }
    }

    fun praise(user: Int): Int = transaction { Users.update({ Users.id eq user }) { it[karma] = karma + 1 } }

    fun configure(key: String, value: String) = transaction {
        Settings.upsert {
            it[name] = key
            it[content] = value
        }.insertedCount
    }

    fun resetKarma() = transaction { exec("update users set karma = 0") }
}
