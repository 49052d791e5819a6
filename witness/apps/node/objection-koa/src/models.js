const { Model } = require('objection');

class Stamped extends Model {
  $beforeInsert() {
    this.createdAt = new Date();
  }

  $beforeUpdate() {
    this.updatedAt = new Date();
  }
}

class Member extends Model {
  static tableName = 'members';
}

class Author extends Model {
  static tableName = 'authors';

  static modifiers = {
    nameOnly: (query) => query.select('authors.id', 'name'),
  };
}

class Copy extends Model {
  static tableName = 'copies';

  static relationMappings = () => ({
    book: { relation: Model.BelongsToOneRelation, modelClass: Book, join: { from: 'copies.bookId', to: 'books.id' } },
    borrower: {
      relation: Model.BelongsToOneRelation,
      modelClass: Member,
      join: { from: 'copies.borrowerId', to: 'members.id' },
    },
  });
}

class Book extends Stamped {
  static get tableName() {
    return 'books';
  }

  static get modifiers() {
    return {
      listed(query) {
        query.where('isDeleted', false);
      },
    };
  }

  static get relationMappings() {
    return {
      copies: { relation: Model.HasManyRelation, modelClass: Copy, join: { from: 'books.id', to: 'copies.bookId' } },
      authors: {
        relation: Model.ManyToManyRelation,
        modelClass: Author,
        join: {
          from: 'books.id',
          through: { from: 'bookAuthors.bookId', to: 'bookAuthors.authorId', extra: ['credit'] },
          to: 'authors.id',
        },
      },
    };
  }
}

module.exports = { Author, Book, Copy, Member };
