package example.helpdesk;

import com.baomidou.mybatisplus.core.conditions.query.QueryWrapper;
import com.baomidou.mybatisplus.core.metadata.IPage;
import com.baomidou.mybatisplus.core.toolkit.Wrappers;
import java.util.List;
import java.util.Map;
import lombok.Data;
import lombok.RequiredArgsConstructor;
import org.springframework.beans.BeanUtils;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/tickets")
@RequiredArgsConstructor
public class TicketController {
    private final TicketService tickets;
    private final ReplyMapper replies;

    @Data
    public static class Draft {
        private String subject;
        private String body;
        private Integer priority;
    }

    @PostMapping
    public Long open(@RequestBody Draft draft) {
        Ticket ticket = new Ticket();
        BeanUtils.copyProperties(draft, ticket);
        ticket.setStatus("open");
        tickets.save(ticket);
        return ticket.getId();
    }

    @PostMapping("/import")
    public boolean importAll(@RequestBody List<Ticket> rows) {
        return tickets.saveOrUpdateBatch(rows);
    }

    @GetMapping
    public IPage<Ticket> search(
            @RequestParam(required = false) String subject, @RequestParam(required = false) Integer priority) {
        return tickets.search(subject, priority);
    }

    @GetMapping("/{id}")
    public Ticket show(@PathVariable Long id) {
        tickets.countView(id);
        Ticket ticket = tickets.getById(id);
        ticket.setReplies(replies.of(id));
        return ticket;
    }

    @GetMapping("/totals")
    public List<Map<String, Object>> totals() {
        return tickets.listMaps(new QueryWrapper<Ticket>().select("status", "count(*) as total").groupBy("status"));
    }

    @GetMapping("/assigned")
    public List<Map<String, Object>> assigned(@RequestParam String status) {
        return tickets.getBaseMapper().assigned(new QueryWrapper<Ticket>().eq("t.status", status));
    }

    @GetMapping("/answered")
    public long answered() {
        return tickets.count(Wrappers.<Ticket>query().inSql("id", "select ticket_id from hd_ticket_reply"));
    }

    @PostMapping("/{id}/close")
    public boolean close(@PathVariable Long id) {
        return tickets.close(id);
    }

    @PostMapping("/{id}/escalate")
    public boolean escalate(@PathVariable Long id) {
        return tickets.escalate(id);
    }

    @PutMapping("/{id}/agent")
    public boolean assign(@PathVariable Long id, @RequestParam Long agent) {
        return tickets.assign(id, agent);
    }

    @PostMapping("/reopen")
    public void reopen() {
        tickets.reopenAll();
    }

    @PostMapping("/{id}/replies")
    public int reply(@PathVariable Long id, @RequestParam String message) {
        Reply reply = new Reply();
        reply.setTicketId(id);
        reply.setMessage(message);
        return replies.insert(reply);
    }

    @DeleteMapping("/{id}")
    @Transactional
    public boolean delete(@PathVariable Long id) {
        replies.delete(Wrappers.<Reply>lambdaQuery().eq(Reply::getTicketId, id));
        return tickets.removeById(id);
    }
}
