import type { SaveOptions } from 'sequelize';
import {
  AfterCreate,
  BeforeUpdate,
  BelongsTo,
  BelongsToMany,
  Column,
  DataType,
  Default,
  DefaultScope,
  DeletedAt,
  ForeignKey,
  HasMany,
  Model,
  Scopes,
  Table,
} from 'sequelize-typescript';

@Table({ tableName: 'agents', timestamps: false })
export class Agent extends Model {
  @HasMany(() => Ticket)
  tickets: Ticket[];

  @Column
  name: string;

  @Column({ field: 'access_key' })
  key: string;

  @Default(0)
  @Column
  load: number;
}

@Table({ tableName: 'labels', timestamps: false })
export class Label extends Model {
  @Column
  text: string;
}

@Table({ tableName: 'events', updatedAt: false })
export class Event extends Model {
  @Column
  name: string;
}

@DefaultScope(() => ({ include: [{ model: Agent, as: 'assignee', attributes: ['name'] }] }))
@Scopes(() => ({
  withReplies: { include: [Reply] },
  urgent: (least: number) => ({ where: { priority: least } }),
}))
@Table({ tableName: 'tickets', version: true })
export class Ticket extends Model {
  @Column
  subject: string;

  @Default('open')
  @Column
  status: string;

  @Default(0)
  @Column
  priority: number;

  @Column(DataType.DATE)
  closedAt: Date | null;

  @DeletedAt
  deletedAt: Date;

  @ForeignKey(() => Agent)
  @Column
  assigneeId: number;

  @BelongsTo(() => Agent)
  assignee: Agent;

  @HasMany(() => Reply)
  replies: Reply[];

  @BelongsToMany(() => Label, () => TicketLabel)
  labels: Label[];

  @BeforeUpdate
  static stampClosing(ticket: Ticket) {
    if (ticket.changed('status')) {
      ticket.closedAt = ticket.status === 'closed' ? new Date() : null;
    }
  }

  @AfterCreate
  static async announce(ticket: Ticket, options: SaveOptions) {
    await Event.create({ name: `ticket ${ticket.id} opened` }, { transaction: options.transaction });
  }

  static findOpen() {
    return this.unscoped().findAll({ where: { status: 'open' } });
  }

  close() {
    this.status = 'closed';
    return this.save();
  }
}

@Table({ tableName: 'replies' })
export class Reply extends Model {
  @Column(DataType.TEXT)
  text: string;

  @ForeignKey(() => Ticket)
  @Column
  ticketId: number;
}

@Table({ tableName: 'ticket_labels', timestamps: false })
export class TicketLabel extends Model {
  @ForeignKey(() => Ticket)
  @Column
  ticketId: number;

  @ForeignKey(() => Label)
  @Column
  labelId: number;
}
