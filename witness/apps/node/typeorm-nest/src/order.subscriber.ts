import { type EntitySubscriberInterface, EventSubscriber, type InsertEvent } from 'typeorm';
import { AuditEntry, Order } from './entities';

@EventSubscriber()
export class OrderSubscriber implements EntitySubscriberInterface<Order> {
  listenTo() {
    return Order;
  }

  async afterInsert(event: InsertEvent<Order>) {
    await event.manager.insert(AuditEntry, { message: `order ${event.entity.id} placed` });
  }
}
