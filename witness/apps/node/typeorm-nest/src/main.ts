import { Module, ValidationPipe } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { CustomersController } from './customers.controller';
import { AuditEntry, Category, Customer, LoyaltyCard, Order, OrderLine, Product, Setting } from './entities';
import { OrderSubscriber } from './order.subscriber';
import { OrdersController } from './orders.controller';
import { ProductsController } from './products.controller';
import { ProductsService } from './products.service';

@Module({
  imports: [
    TypeOrmModule.forRoot({
      type: 'postgres',
      url: process.env.DATABASE_URL,
      entities: [AuditEntry, Category, Customer, LoyaltyCard, Order, OrderLine, Product, Setting],
      subscribers: [OrderSubscriber],
      synchronize: true,
    }),
    TypeOrmModule.forFeature([Category, Customer, Product, Setting]),
  ],
  controllers: [CustomersController, OrdersController, ProductsController],
  providers: [ProductsService],
})
class AppModule {}

async function bootstrap() {
  const app = await NestFactory.create(AppModule);
  app.setGlobalPrefix('api');
  app.useGlobalPipes(new ValidationPipe({ transform: true, whitelist: true }));
  await app.listen(Number(process.env.PORT), '127.0.0.1');
}

void bootstrap();
