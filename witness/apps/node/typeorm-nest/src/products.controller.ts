import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { CreateProductDto, UpdateProductDto } from './dto';
import { ProductsService } from './products.service';

@Controller('products')
export class ProductsController {
  constructor(private readonly products: ProductsService) {}

  @Get()
  search(@Query('text') text?: string, @Query('category') category?: string) {
    return this.products.search(text, category);
  }

  @Get(':id')
  get(@Param('id') id: number) {
    return this.products.get(id);
  }

  @Post()
  create(@Body() body: CreateProductDto) {
    return this.products.create(body);
  }

  @Put()
  import(@Body() rows: { sku: string; title: string; price: number }[]) {
    return this.products.import(rows);
  }

  @Post('discount')
  discount(@Body('percent') percent: number) {
    return this.products.discount(percent);
  }

  @Patch(':id')
  update(@Param('id') id: number, @Body() body: UpdateProductDto) {
    return this.products.update(id, body);
  }

  @Post(':id/stock')
  restock(@Param('id') id: number, @Body('amount') amount: number) {
    return this.products.restock(id, amount);
  }

  @Put(':id/categories/:categoryId')
  categorize(@Param('id') id: number, @Param('categoryId') categoryId: number) {
    return this.products.categorize(id, categoryId);
  }

  @Delete(':id/categories')
  clearCategories(@Param('id') id: number) {
    return this.products.clearCategories(id);
  }

  @Delete(':id')
  retire(@Param('id') id: number) {
    return this.products.retire(id);
  }

  @Post(':id/restore')
  restore(@Param('id') id: number) {
    return this.products.restore(id);
  }
}
