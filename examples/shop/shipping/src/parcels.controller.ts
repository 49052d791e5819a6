import { Body, Controller, Get, Param, ParseIntPipe, Post, Query } from '@nestjs/common';
import { ParcelsService } from './parcels.service';

@Controller('parcels')
export class ParcelsController {
  constructor(private readonly parcels: ParcelsService) {}

  @Get()
  ofOrder(@Query('order', ParseIntPipe) orderId: number) {
    return this.parcels.ofOrder(orderId);
  }

  @Post(':id/scans')
  recordScan(@Param('id', ParseIntPipe) id: number, @Body('place') place: string) {
    return this.parcels.recordScan(id, place);
  }
}
