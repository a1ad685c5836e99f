package io.etltrail.guide;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** The application's own login, which also guards the console. Only the probes are open. */
@Configuration(proxyBeanMethods = false)
class Login {

    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
        http.authorizeHttpRequests(requests -> {
            requests.requestMatchers("/actuator/health/**").permitAll();
            requests.anyRequest().authenticated();
        });
        http.formLogin(Customizer.withDefaults()).httpBasic(Customizer.withDefaults());
        http.csrf(csrf -> csrf.ignoringRequestMatchers("/jobs/**"));
        return http.build();
    }
}
