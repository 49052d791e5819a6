import { type EventArgs, type EventSubscriber, MikroORM, UnderscoreNamingStrategy } from '@mikro-orm/postgresql';
import { Activity, Contact, Cook, MealType, Rating, Recipe, Step } from './entities';

class PrefixedNamingStrategy extends UnderscoreNamingStrategy {
  override classToTableName(entityName: string) {
    return `app_${super.classToTableName(entityName)}`;
  }
}

class RecipeSubscriber implements EventSubscriber<Recipe> {
  getSubscribedEntities() {
    return [Recipe];
  }

  async afterCreate({ em, entity }: EventArgs<Recipe>) {
    await em.insert(Activity, { text: `added ${entity.title}` });
  }
}

export const orm = MikroORM.initSync({
  clientUrl: process.env.DATABASE_URL,
  entities: [Activity, Contact, Cook, MealType, Rating, Recipe, Step],
  namingStrategy: PrefixedNamingStrategy,
  subscribers: [new RecipeSubscriber()],
});

export const em = orm.em;
