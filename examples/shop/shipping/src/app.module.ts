import { Module } from '@nestjs/common';
import { ParcelsController } from './parcels.controller';
import { ParcelsService } from './parcels.service';
import { PrismaService } from './prisma.service';

@Module({ controllers: [ParcelsController], providers: [ParcelsService, PrismaService] })
export class AppModule {}
