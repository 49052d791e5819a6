import { Injectable } from '@nestjs/common';
import { PrismaService } from './prisma.service';

@Injectable()
export class ParcelsService {
  constructor(private readonly prisma: PrismaService) {}

  ofOrder(orderId: number) {
    return this.prisma.parcel.findMany({
      where: { orderId },
      select: { id: true, carrier: true, scans: { select: { place: true }, orderBy: { scannedAt: 'desc' } } },
    });
  }

  recordScan(parcelId: number, place: string) {
    return this.prisma.scan.create({ data: { parcelId, place }, select: { id: true } });
  }
}
