import {
  BeforeInsert,
  BeforeUpdate,
  Column,
  CreateDateColumn,
  DeleteDateColumn,
  Entity,
  JoinColumn,
  JoinTable,
  ManyToMany,
  ManyToOne,
  OneToMany,
  OneToOne,
  PrimaryColumn,
  PrimaryGeneratedColumn,
  type Relation,
  UpdateDateColumn,
  VersionColumn,
} from 'typeorm';

export abstract class Stamped {
  @PrimaryGeneratedColumn()
  id: number;

  @CreateDateColumn()
  createdAt: Date;

  @UpdateDateColumn()
  updatedAt: Date;
}

export class Address {
  @Column({ nullable: true })
  street: string;

  @Column({ nullable: true })
  city: string;
}

@Entity()
export class LoyaltyCard {
  @PrimaryGeneratedColumn()
  id: number;

  @Column({ default: 0 })
  points: number;
}

@Entity('customers')
export class Customer extends Stamped {
  @Column({ unique: true })
  email: string;

  @Column({ name: 'full_name' })
  name: string;

  @Column({ select: false, nullable: true })
  apiKey: string;

  @Column(() => Address)
  address: Address;

  @OneToOne(() => LoyaltyCard, { cascade: true, eager: true })
  @JoinColumn()
  card: LoyaltyCard;

  @OneToMany(() => Order, (order) => order.customer)
  orders: Order[];
}

@Entity()
export class Category {
  @PrimaryGeneratedColumn()
  id: number;

  @Column()
  label: string;

  @ManyToMany(() => Product, (product) => product.categories)
  products: Product[];
}

@Entity()
export class Product extends Stamped {
  @Column({ unique: true })
  sku: string;

  @Column()
  title: string;

  @Column({ default: '' })
  slug: string;

  @Column('int')
  price: number;

  @Column({ default: 0 })
  stock: number;

  @DeleteDateColumn()
  deletedAt: Date;

  @ManyToMany(() => Category, (category) => category.products)
  @JoinTable()
  categories: Category[];

  @BeforeInsert()
  @BeforeUpdate()
  makeSlug() {
    this.slug = this.title.toLowerCase().replaceAll(' ', '-');
  }
}

@Entity('orders')
export class Order extends Stamped {
  @Column({ default: 'open' })
  status: string;

  @Column({ nullable: true })
  note: string;

  @VersionColumn()
  version: number;

  @Column()
  customerId: number;

  @ManyToOne(() => Customer, (customer) => customer.orders, { onDelete: 'CASCADE' })
  customer: Customer;

  @OneToMany(() => OrderLine, (line) => line.order, { cascade: true, eager: true })
  lines: OrderLine[];
}

@Entity()
export class OrderLine {
  @PrimaryGeneratedColumn()
  id: number;

  @Column()
  quantity: number;

  @ManyToOne(() => Order, (order) => order.lines, { onDelete: 'CASCADE', orphanedRowAction: 'delete' })
  order: Relation<Order>;

  @ManyToOne(() => Product)
  @JoinColumn({ name: 'product_id' })
  product: Product;
}

@Entity()
export class Setting {
  @PrimaryColumn()
  key: string;

  @Column()
  value: string;
}

@Entity()
export class AuditEntry {
  @PrimaryGeneratedColumn()
  id: number;

  @Column()
  message: string;
}
