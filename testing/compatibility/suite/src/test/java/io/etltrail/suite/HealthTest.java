package io.etltrail.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ReflectionUtils;

class HealthTest {

    @EnableAutoConfiguration(
            excludeName = "org.springframework.boot.autoconfigure.orm.jpa.HibernateJpaAutoConfiguration")
    static class Application {}

    @Test
    void aLogThatIsDownShowsInTheDetailsAndLeavesTheApplicationUp(@TempDir Path home) {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .run(
                        "--etltrail.home=" + home,
                        "--etltrail.console.enabled=true", // This class path has no Spring MVC, and must still start.
                        "--etltrail.jdbc.url=jdbc:sqlite:" + home.resolve("empty.db"),
                        "--etltrail.jdbc.schema-mode=validate")) {
            // The indicator's type is in another package in each line of Boot.
            Object indicator = context.getBean("etltrailHealthIndicator");
            var health = ReflectionUtils.findMethod(indicator.getClass().getInterfaces()[0], "health");

            await().untilAsserted(() -> assertThat(health.invoke(indicator).toString())
                    .startsWith("UP")
                    .contains("sound=false", "There is no log in", "etltrail schema --apply"));
        }
    }
}
