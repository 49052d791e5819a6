package example.helpdesk;

import com.baomidou.mybatisplus.core.toolkit.Wrappers;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

@Component
@RequiredArgsConstructor
public class AgentFilter extends OncePerRequestFilter {
    private final AgentMapper agents;

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        Agent agent = agents.selectOne(Wrappers.<Agent>lambdaQuery().eq(Agent::getToken, request.getHeader("X-Token")));
        if (agent == null) {
            response.setStatus(401);
            return;
        }
        Tenants.CURRENT.set(agent.getTenantId());
        chain.doFilter(request, response);
    }
}
