package com.acme;

import static com.acme.WebApplication.JOB;
import static com.acme.WebApplication.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.query.LogReader;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.WebSecurityCustomizer;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** The console and the Actuator endpoint, inside real applications. */
class ConsoleTest {
    private static final String ON = "etltrail.console.enabled=true";
    private static final String NO_SECURITY = "spring.autoconfigure.exclude="
            + String.join(
                    ",",
                    "org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration",
                    "org.springframework.boot.autoconfigure.security.servlet.UserDetailsServiceAutoConfiguration",
                    "org.springframework.boot.actuate.autoconfigure.security.servlet.ManagementWebSecurityAutoConfiguration",
                    "org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration",
                    "org.springframework.boot.security.autoconfigure.web.servlet.ServletWebSecurityAutoConfiguration",
                    "org.springframework.boot.security.autoconfigure.actuate.web.servlet.ManagementWebSecurityAutoConfiguration");

    @TempDir
    Path home;

    /** Each page of the console is behind another kind of rule, and {@code rejects.csv} behind no chain at all. */
    static class MixedRules {
        @Bean
        UserDetailsService users() {
            return new InMemoryUserDetailsManager(
                    User.withUsername("ann").password("{noop}pw").roles("OPS").build(),
                    User.withUsername("bob").password("{noop}pw").roles("SHOP").build());
        }

        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.securityMatcher(request -> !request.getRequestURI().endsWith(".csv"))
                    .authorizeHttpRequests(rules -> rules.requestMatchers(
                                    request -> request.getRequestURI().endsWith("/runs"))
                            .permitAll()
                            .anyRequest()
                            .authenticated())
                    .anonymous(anonymous -> anonymous.principal("guest").authorities("ROLE_OPS"))
                    .csrf(csrf -> csrf.disable())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        WebSecurityCustomizer ignored() {
            return web -> web.ignoring()
                    .requestMatchers(request -> request.getRequestURI().endsWith("/record"));
        }
    }

    @Test
    void itIsBehindTheLoginAndUnderThePathsOfTheApplication() throws Exception {
        try (WebApplication app = WebApplication.start(
                home,
                MixedRules.class,
                ON,
                "etltrail.console.path=ops/log/",
                "etltrail.console.role=OPS",
                "server.servlet.context-path=/shop",
                "spring.mvc.servlet.path=/mvc",
                "server.forward-headers-strategy=framework",
                "management.endpoint.etltrail.access=read-only",
                "management.endpoints.web.exposure.include=etltrail")) {
            String base = "/shop/mvc/ops/log";
            assertThat(app.get(base + "/").statusCode()).isEqualTo(401);
            for (String unguarded : List.of("/runs", "/record?key=1", "/rejects.csv?run=1")) {
                assertNeedsLogin(app.get(base + unguarded));
            }
            assertThat(app.get(base + "/", as("bob")).statusCode()).isEqualTo(403);
            assertThat(app.get(base + "/runs", as("ann")).body()).contains(JOB);

            HttpResponse<String> moved = WebApplication.send(
                    app.request(base, as("ann")).header("X-Forwarded-Prefix", "/outer"),
                    HttpResponse.BodyHandlers.ofString());
            assertThat(URI.create("/outer/mvc/ops/log")
                            .resolve(moved.headers().firstValue("Location").orElseThrow()))
                    .hasToString("/outer/mvc/ops/log/");

            HttpResponse<String> jobs = app.get(base + "/", as("ann"));
            assertThat(jobs.body()).contains(JOB, "no prices");
            assertThat(jobs.headers().firstValue("Content-Security-Policy")).isPresent();
            List<String> links = Pattern.compile("(?:href|src)=\"([^\"#][^\"]*)")
                    .matcher(jobs.body())
                    .results()
                    .map(link -> link.group(1).replace("&#x3D;", "=").replace("&amp;", "&"))
                    .distinct()
                    .toList();
            assertThat(links).contains("style.css", "live.js", "runs");
            for (String link : links) {
                assertThat(app.get(URI.create(base + "/").resolve(link).toString(), as("ann"))
                                .statusCode())
                        .as(link)
                        .isEqualTo(200);
            }

            HttpRequest.Builder asJson = app.request(base + "/runs", as("ann")).header("Accept", "application/json");
            assertThat(WebApplication.send(asJson, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .startsWith("{");
            HttpRequest.Builder post = app.request(base + "/", as("ann")).POST(HttpRequest.BodyPublishers.noBody());
            assertThat(WebApplication.send(post, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(405);

            String endpoint = "/shop/mvc/actuator/etltrail";
            assertThat(app.get(endpoint).statusCode()).isEqualTo(401);
            assertThat(app.get(endpoint, as("ann")).body())
                    .contains("\"ok\":false", "\"job_name\":\"load_orders\"", "\"check\":\"FAILED\"");
            assertThat(app.get(endpoint + "/" + JOB, as("ann")).body())
                    .containsPattern("\"recent_runs\".*\"started_at\":\"20\\d\\d-");
            assertThat(app.get(endpoint + "/nothing", as("ann")).statusCode()).isEqualTo(404);
        }
    }

    @Test
    void exposingAllEndpointsDoesNotOpenOursAndOffMeansOff() throws Exception {
        try (WebApplication app = WebApplication.start(
                home,
                MixedRules.class,
                "etltrail.console.enabled=off",
                "management.endpoints.web.exposure.include=*")) {
            assertThat(app.get("/actuator/beans", as("ann")).statusCode()).isEqualTo(200);
            assertThat(app.get("/etltrail/", as("ann")).statusCode()).isEqualTo(404);
            assertThat(app.get("/actuator/etltrail", as("ann")).statusCode()).isEqualTo(404);
        }
    }

    @Test
    void itIsOffByDefault() throws Exception {
        try (WebApplication app = WebApplication.start(home, Object.class, NO_SECURITY)) {
            assertThat(app.get("/etltrail/").statusCode()).isEqualTo(404);
        }
    }

    /** Tomcat's own login, which takes a password where one is sent, and demands none. */
    static class ContainerLogin {
        @Bean
        static BeanPostProcessor login() {
            return new BeanPostProcessor() {
                @Override
                public Object postProcessBeforeInitialization(Object bean, String name) {
                    if (name.equals("tomcatServletWebServerFactory")) {
                        TomcatLogin.addTo(bean);
                    }
                    return bean;
                }
            };
        }
    }

    @Test
    void withoutSpringSecurityOnlyALoginOfTheContainerOpensIt() throws Exception {
        try (WebApplication app = WebApplication.start(home, ContainerLogin.class, ON, NO_SECURITY)) {
            for (String page : List.of("", "/", "/runs", "/style.css", "/reject-file?run=1")) {
                assertNeedsLogin(app.get("/etltrail" + page));
            }
            assertThat(app.get("/etltrail/", as("nobody")).statusCode()).isEqualTo(401);
            assertThat(app.get("/etltrail/", as("ann")).body()).contains(JOB);
        }
    }

    /** An application that guards its pages with an interceptor, and answers every exception politely. */
    @RestControllerAdvice
    static class OwnWays implements WebMvcConfigurer {
        @Override
        public void addInterceptors(InterceptorRegistry registry) {
            registry.addInterceptor(new HandlerInterceptor() {
                @Override
                public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
                    return request.getHeader("Badge") != null;
                }
            });
        }

        @ExceptionHandler
        String sorry(Exception e) {
            return "sorry";
        }

        /** Takes the store away once a download has begun. */
        @Bean
        Filter outage(LogReader log) {
            return (request, response, chain) ->
                    chain.doFilter(request, new HttpServletResponseWrapper((HttpServletResponse) response) {
                        @Override
                        public ServletOutputStream getOutputStream() throws IOException {
                            if (request.getParameter("run") != null) {
                                flushBuffer();
                                log.close();
                            }
                            return super.getOutputStream();
                        }
                    });
        }
    }

    @Test
    void anOpenConsoleStillPassesTheInterceptorsAndNeverEndsABrokenDownloadAsWhole() throws Exception {
        try (WebApplication app =
                WebApplication.start(home, OwnWays.class, ON, NO_SECURITY, "etltrail.console.allow-anonymous=true")) {
            assertThat(app.get("/etltrail/").body()).isEmpty();
            assertThat(app.get("/etltrail/", "Badge", "1").body()).contains(JOB);
            assertThatThrownBy(() -> app.get("/etltrail/rejects.csv?run=1", "Badge", "1"))
                    .isInstanceOf(IOException.class);
        }
    }

    private static void assertNeedsLogin(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.uri().toString()).isEqualTo(403);
        assertThat(response.body()).contains("needs a login", "allow-anonymous").doesNotContain(JOB);
    }
}
