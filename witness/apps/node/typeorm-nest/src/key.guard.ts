import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { Setting } from './entities';

@Injectable()
export class KeyGuard implements CanActivate {
  constructor(@InjectRepository(Setting) private readonly settings: Repository<Setting>) {}

  canActivate(context: ExecutionContext) {
    const value: string = context.switchToHttp().getRequest().headers['x-api-key'] ?? '';
    return this.settings.existsBy({ key: 'api-key', value });
  }
}
