import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { CreateCustomerDto } from './dto';
import { Customer, LoyaltyCard } from './entities';

@Controller('customers')
export class CustomersController {
  constructor(@InjectRepository(Customer) private readonly customers: Repository<Customer>) {}

  @Get()
  list() {
    return this.customers.findAndCount({ order: { name: 'ASC' }, take: 10 });
  }

  @Get(':id/key')
  key(@Param('id') id: number) {
    return this.customers.createQueryBuilder('c').addSelect('c.apiKey').where({ id }).getOne();
  }

  @Post()
  create(@Body() body: CreateCustomerDto) {
    const customer = new Customer();
    customer.email = body.email;
    customer.name = body.name;
    customer.apiKey = randomUUID();
    customer.address = { street: '', city: body.city };
    customer.card = new LoyaltyCard();
    return this.customers.save(customer);
  }

  @Patch(':id/city')
  move(@Param('id') id: number, @Body('city') city: string) {
    return this.customers.update(id, { address: { city } });
  }

  @Patch(':id/name')
  async rename(@Param('id') id: number, @Body('name') name: string) {
    const customer = await this.customers.preload({ id, name });
    return customer && this.customers.save(customer);
  }

  @Post(':id/points')
  async reward(@Param('id') id: number) {
    const customer = await this.customers.findOneByOrFail({ id });
    customer.card.points += 10;
    return this.customers.save(customer);
  }

  @Delete(':id')
  async remove(@Param('id') id: number) {
    await this.customers.remove(await this.customers.findOneByOrFail({ id }));
  }
}
