import { Injectable, NotFoundException } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { In, Repository } from 'typeorm';
import type { CreateProductDto, UpdateProductDto } from './dto';
import { Category, Product } from './entities';

@Injectable()
export class ProductsService {
  constructor(
    @InjectRepository(Product) private readonly products: Repository<Product>,
    @InjectRepository(Category) private readonly categories: Repository<Category>,
  ) {}

  search(text?: string, category?: string) {
    const query = this.products.createQueryBuilder('product').select(['product.id', 'product.title']).take(20);
    if (text) {
      query.andWhere('product.slug LIKE :text', { text: `%${text}%` });
    }
    if (category) {
      query.innerJoin('product.categories', 'category').andWhere('category.label = :category', { category });
    }
    return query.orderBy('product.title').getManyAndCount();
  }

  async get(id: number) {
    const product = await this.products.findOne({ where: { id }, relations: { categories: true } });
    if (!product) {
      throw new NotFoundException();
    }
    return product;
  }

  async create({ categoryIds, ...fields }: CreateProductDto) {
    const product = this.products.create(fields);
    product.categories = await this.categories.findBy({ id: In(categoryIds) });
    return this.products.save(product);
  }

  async update(id: number, changes: UpdateProductDto) {
    const product = await this.products.findOneByOrFail({ id });
    return this.products.save(this.products.merge(product, changes));
  }

  restock(id: number, amount: number) {
    return this.products.increment({ id }, 'stock', amount);
  }

  async categorize(id: number, categoryId: number) {
    await this.products.createQueryBuilder().relation('categories').of(id).add(categoryId);
  }

  async clearCategories(id: number) {
    const product = await this.get(id);
    product.categories = [];
    await this.products.save(product);
  }

  discount(percent: number) {
    return this.products
      .createQueryBuilder()
      .update()
      .set({ price: () => 'price * (100 - :percent) / 100' })
      .where('stock > 0', { percent })
      .execute();
  }

  import(rows: { sku: string; title: string; price: number }[]) {
    return this.products.upsert(rows, ['sku']);
  }

  retire(id: number) {
    return this.products.softDelete(id);
  }

  restore(id: number) {
    return this.products.restore(id);
  }
}
