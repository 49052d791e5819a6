import { Body, Controller, Delete, Get, Param, Post, Query, UseGuards } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { PlaceOrderDto } from './dto';
import { Order, OrderLine, Product } from './entities';
import { KeyGuard } from './key.guard';

@Controller('orders')
@UseGuards(KeyGuard)
export class OrdersController {
  constructor(private readonly dataSource: DataSource) {}

  private get orders() {
    return this.dataSource.getRepository(Order);
  }

  @Get()
  list(@Query('email') email: string) {
    return this.orders.find({ where: { customer: { email } }, relations: { lines: { product: true } } });
  }

  @Get('sales')
  sales() {
    return this.dataSource
      .createQueryBuilder(OrderLine, 'line')
      .innerJoin('line.product', 'product')
      .select('product.sku', 'sku')
      .addSelect('SUM(line.quantity * product.price)', 'revenue')
      .groupBy('product.sku')
      .getRawMany();
  }

  @Get('statuses')
  statuses() {
    return this.dataSource.query('SELECT status, count(*) FROM orders GROUP BY status');
  }

  @Post()
  place(@Body() body: PlaceOrderDto) {
    return this.dataSource.transaction(async (manager) => {
      for (const line of body.lines) {
        await manager.decrement(Product, { id: line.productId }, 'stock', line.quantity);
      }
      const order = manager.create(Order, {
        customerId: body.customerId,
        lines: body.lines.map((line) => ({ quantity: line.quantity, product: { id: line.productId } })),
      });
      return manager.save(order);
    });
  }

  @Post(':id/ship')
  async ship(@Param('id') id: number) {
    const order = await this.orders.findOneByOrFail({ id });
    order.status = 'shipped';
    return this.orders.save(order);
  }

  @Delete(':id/lines/:lineId')
  async removeLine(@Param('id') id: number, @Param('lineId') lineId: number) {
    const order = await this.orders.findOneByOrFail({ id });
    order.lines = order.lines.filter((line) => line.id !== lineId);
    return this.orders.save(order);
  }

  @Delete(':id')
  async cancel(@Param('id') id: number) {
    const runner = this.dataSource.createQueryRunner();
    await runner.startTransaction();
    try {
      await runner.manager.delete(Order, { id, status: 'open' });
      await runner.commitTransaction();
    } finally {
      await runner.release();
    }
  }
}
