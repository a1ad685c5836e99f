package io.etltrail.boot;

import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.NoticeListener;
import io.etltrail.internal.Notices;
import io.etltrail.query.LogReader;
import io.etltrail.spi.LogProvider;
import java.util.HashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.Environment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.ResourceLoader;

/**
 * Adds the {@code EtlTrail} bean and the post-processors that attach it. It adds no DataSource or transaction manager.
 */
@AutoConfiguration
@EnableConfigurationProperties(EtlTrailProperties.class)
class EtlTrailAutoConfiguration {

    // Send our warnings through Commons Logging. Boot removes its java.util.logging bridge before it closes the trail,
    // and closing is when most warnings are given.
    static {
        Log log = LogFactory.getLog(Notices.LOGGER);
        Notices.sendTo((level, message) -> {
            if (level == System.Logger.Level.INFO) {
                log.info(message);
            } else {
                log.warn(message);
            }
        });
    }

    @Bean
    @ConditionalOnMissingBean
    EtlTrail etlTrail(
            EtlTrailProperties properties,
            ConfigurableEnvironment environment,
            ConfigurableListableBeanFactory beans,
            ResourceLoader resources,
            ObjectProvider<EtlTrailCustomizer> customizers) {
        Map<String, String> values = valuesOf(environment);
        NameKeys.check(values.keySet());
        UnknownNames.check(environment);
        EtlTrailBuilder builder = EtlTrail.builder()
                .application(environment.getProperty("spring.application.name", "application"))
                .secretsIn(values);
        properties.applyTo(builder, environment, resources);
        String ofStore = dataSourceOfStore(environment);
        if (!ofStore.isEmpty()) {
            builder.dataSource(ofStore, beans.getBean(ofStore, DataSource.class));
            beans.registerDependentBean(ofStore, "etlTrail"); // So the trail is closed first.
        }
        beans.getBeansOfType(LogProvider.class).forEach(builder::log);
        // Look them up by name, because getBeansOfType would silently skip a listener that depends on the trail.
        for (String name : beans.getBeanNamesForType(NoticeListener.class)) {
            builder.notices(notices -> notices.listener(name, beans.getBean(name, NoticeListener.class)));
        }
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder.open();
    }

    /** The reader does not connect until its first query. */
    @Bean
    @ConditionalOnMissingBean
    LogReader etlTrailLogReader(EtlTrail trail) {
        return LogReader.open(trail);
    }

    @Bean
    @ConditionalOnClass(name = "org.springframework.batch.core.BatchStatus")
    static AttachingPostProcessor etlTrailAttacher(ListableBeanFactory beans, Environment environment) {
        return new AttachingPostProcessor(beans, isEnabled(environment));
    }

    @Bean
    static DataSourcePostProcessor etlTrailDataSourceWatcher(Environment environment) {
        return new DataSourcePostProcessor(
                isEnabled(environment)
                        && Binder.get(environment)
                                .bind("etltrail.observe-sql", Boolean.class)
                                .orElse(true),
                dataSourceOfStore(environment));
    }

    private static boolean isEnabled(Environment environment) {
        return environment.getProperty("etltrail.enabled", Boolean.class, true);
    }

    private static String dataSourceOfStore(Environment environment) {
        return Binder.get(environment)
                .bind("etltrail.jdbc.data-source", String.class)
                .orElse("")
                .strip();
    }

    /** Returns all properties except the environment variables, which the core reads itself. */
    private static Map<String, String> valuesOf(ConfigurableEnvironment environment) {
        Map<String, String> values = new HashMap<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> listed
                    && !source.getName().equals(StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME)) {
                for (String name : listed.getPropertyNames()) {
                    String value = String.valueOf(listed.getProperty(name));
                    values.putIfAbsent(name, value.contains("${") ? resolved(environment, value) : value);
                }
            }
        }
        return values;
    }

    private static String resolved(Environment environment, String value) {
        try {
            return environment.resolvePlaceholders(value);
        } catch (IllegalArgumentException circular) {
            return value; // The application may never read this property.
        }
    }
}
