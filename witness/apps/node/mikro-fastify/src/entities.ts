import {
  BeforeCreate,
  BeforeUpdate,
  Cascade,
  Collection,
  Embeddable,
  Embedded,
  Entity,
  Filter,
  Formula,
  ManyToMany,
  ManyToOne,
  OneToMany,
  type Opt,
  PrimaryKey,
  Property,
  type Rel,
} from '@mikro-orm/core';

export abstract class Stamped {
  @PrimaryKey()
  id: number;

  @Property({ type: 'datetime' })
  createdAt: Date & Opt = new Date();

  @Property({ type: 'datetime', onUpdate: () => new Date() })
  updatedAt: Date & Opt = new Date();
}

@Embeddable()
export class Contact {
  @Property({ nullable: true })
  email?: string;

  @Property({ nullable: true })
  phone?: string;
}

@Entity()
export class Cook {
  @PrimaryKey()
  id: number;

  @Property({ unique: true })
  handle: string;

  @Property({ fieldName: 'secret', lazy: true, nullable: true })
  accessKey?: string;

  @Embedded(() => Contact)
  contact: Contact & Opt = new Contact();

  @OneToMany(() => Recipe, (recipe) => recipe.cook)
  recipes = new Collection<Recipe>(this);
}

@Entity()
export class MealType {
  @PrimaryKey()
  id: number;

  @Property()
  name: string;
}

@Entity()
@Filter({ name: 'kept', cond: { deletedAt: null }, default: true })
export class Recipe extends Stamped {
  @Property()
  title: string;

  @Property({ type: 'string' })
  slug: string & Opt;

  @Property()
  minutes: number;

  @Property({ nullable: true })
  deletedAt?: Date;

  @Formula((alias) => `(select avg(r.stars) from app_rating r where r.app_recipe_id = ${alias}.id)`)
  score?: number;

  @ManyToOne(() => Cook, { eager: true, deleteRule: 'cascade' })
  cook: Cook;

  @OneToMany(() => Step, (step) => step.recipe, {
    orphanRemoval: true,
    cascade: [Cascade.ALL],
    orderBy: { rank: 'asc' },
  })
  steps = new Collection<Step>(this);

  @ManyToMany(() => MealType)
  mealTypes = new Collection<MealType>(this);

  @BeforeCreate()
  @BeforeUpdate()
  makeSlug() {
    this.slug = this.title.toLowerCase().replaceAll(' ', '-');
  }
}

@Entity()
export class Step {
  @PrimaryKey()
  id: number;

  @Property()
  rank: number;

  @Property()
  text: string;

  @ManyToOne(() => Recipe, { deleteRule: 'cascade' })
  recipe: Rel<Recipe>;

  constructor(rank: number, text: string) {
    this.rank = rank;
    this.text = text;
  }
}

@Entity()
export class Rating {
  @ManyToOne(() => Recipe, { primary: true, deleteRule: 'cascade' })
  recipe: Recipe;

  @ManyToOne(() => Cook, { primary: true, deleteRule: 'cascade' })
  cook: Cook;

  @Property()
  stars: number;
}

@Entity()
export class Activity {
  @PrimaryKey()
  id: number;

  @Property()
  text: string;
}
