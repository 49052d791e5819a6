package example.library;

import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/members")
@RequiredArgsConstructor
public class MemberController {
    private final MemberMapper members;

    @PostMapping
    public Long enrol(@RequestBody Member member) {
        members.enrol(member);
        return member.getId();
    }

    @GetMapping("/{id}")
    public Member show(@PathVariable Long id) {
        return members.find(id);
    }

    @GetMapping
    public List<String> names(@RequestParam boolean owing) {
        return members.names(owing);
    }

    @DeleteMapping("/{id}")
    public int delete(@PathVariable Long id) {
        return members.delete(id);
    }
}
