package example.helpdesk;

import com.baomidou.mybatisplus.core.conditions.update.LambdaUpdateWrapper;
import com.baomidou.mybatisplus.core.conditions.update.UpdateWrapper;
import com.baomidou.mybatisplus.core.metadata.IPage;
import com.baomidou.mybatisplus.extension.plugins.pagination.Page;
import com.baomidou.mybatisplus.extension.service.impl.ServiceImpl;
import org.springframework.stereotype.Service;

@Service
public class TicketService extends ServiceImpl<TicketMapper, Ticket> {
    public IPage<Ticket> search(String subject, Integer priority) {
        return lambdaQuery()
                .select(Ticket::getId, Ticket::getSubject)
                .like(subject != null, Ticket::getSubject, subject)
                .and(priority != null, either -> either.ge(Ticket::getPriority, priority).or().gt(Ticket::getViews, 9))
                .orderByDesc(Ticket::getCreateTime)
                .page(new Page<>(1, 10));
    }

    public boolean close(Long id) {
        return lambdaUpdate().set(Ticket::getStatus, "closed").eq(Ticket::getId, id).update();
    }

    public boolean escalate(Long id) {
        Ticket ticket = getById(id);
        ticket.setPriority(ticket.getPriority() + 1);
        return updateById(ticket);
    }

    public boolean assign(Long id, Long agent) {
        Ticket changes = new Ticket();
        changes.setId(id);
        changes.setAgentId(agent);
        return updateById(changes);
    }

    public void reopenAll() {
        Ticket changes = new Ticket();
        changes.setStatus("open");
        update(changes, new UpdateWrapper<Ticket>().eq("status", "closed"));
    }

    public void countView(Long id) {
        baseMapper.update(new LambdaUpdateWrapper<Ticket>().setSql("views = views + 1").eq(Ticket::getId, id));
    }
}
