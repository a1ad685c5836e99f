package io.etltrail.boot;

import io.etltrail.console.Console;
import io.etltrail.internal.Notices;
import io.etltrail.query.LogReader;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.PropertySource;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerResponse;

/** Serves the dashboard inside the application if {@code etltrail.console.enabled} is set. */
@AutoConfiguration(after = EtlTrailAutoConfiguration.class)
@ConditionalOnBean(LogReader.class)
@PropertySource("classpath:io/etltrail/boot/defaults.properties")
class ConsoleAutoConfiguration {
    private static final String ROUTES = "etlTrailConsole";

    @Bean
    SmartInitializingSingleton etlTrailConsoleCheck(EtlTrailProperties properties, ListableBeanFactory beans) {
        return () -> {
            ConsoleProperties console = properties.console();
            if (console.enabled() && !beans.containsBean(ROUTES)) {
                Notices.warn("The console is not served, because this is no Spring MVC application.");
            } else if (console.enabled() && console.allowAnonymous()) {
                Notices.warn("The console at " + console.path()
                        + " asks for no login: etltrail.console.allow-anonymous is set.");
            }
        };
    }

    /** Reads the switch as Boot binds it. {@code ConditionalOnProperty} compares text, so it misreads "off" or "on". */
    static class IsEnabled implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Binder.get(context.getEnvironment())
                    .bind("etltrail.console.enabled", Boolean.class)
                    .orElse(false);
        }
    }

    /**
     * Uses a router function instead of a servlet or handler mapping of our own, so that the application's interceptors
     * apply to it.
     */
    @Configuration(proxyBeanMethods = false)
    @Conditional(IsEnabled.class)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
    static class Mvc {
        @Bean(ROUTES)
        RouterFunction<ServerResponse> etlTrailConsole(EtlTrailProperties properties, LogReader log) {
            return new ConsoleHandler(new Console(log), properties.console()).route();
        }

        @Bean
        HandlerExceptionResolver etlTrailBrokenDownloads() {
            return new BrokenDownload.Rethrower();
        }
    }
}
