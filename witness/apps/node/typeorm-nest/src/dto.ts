import { IsArray, IsInt, IsOptional, IsString } from 'class-validator';

export class CreateProductDto {
  @IsString()
  sku: string;

  @IsString()
  title: string;

  @IsInt()
  price: number;

  @IsArray()
  categoryIds: number[];
}

export class UpdateProductDto {
  @IsOptional()
  @IsString()
  title?: string;

  @IsOptional()
  @IsInt()
  price?: number;
}

export class CreateCustomerDto {
  @IsString()
  email: string;

  @IsString()
  name: string;

  @IsString()
  city: string;
}

export class PlaceOrderDto {
  @IsInt()
  customerId: number;

  @IsArray()
  lines: { productId: number; quantity: number }[];
}
