package io.etltrail.boot;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.etltrail.EtlTrail;
import io.etltrail.internal.Notices;
import io.etltrail.internal.watch.SqlWatch;
import io.etltrail.internal.watch.StepSql;
import io.etltrail.spi.TableUse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionProxy;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** The kinds of data source that applications have as beans. Each test runs in a step. */
class DataSourceBeansTest {

    private final DataSourcePostProcessor processor = new DataSourcePostProcessor(true, "");
    private final HikariDataSource pool = new HikariDataSource();
    private final List<Throwable> faults = new ArrayList<>();
    private final StepSql step = new StepSql(faults::add);

    @BeforeEach
    void begin() {
        pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
        new JdbcTemplate(pool).execute("CREATE TABLE target (id INT)");
        step.bind();
    }

    @AfterEach
    void end() {
        step.end();
        pool.close();
        assertThat(faults).isEmpty();
    }

    @Test
    void aPoolKeepsItsTypeAndIsWrappedOnce() throws SQLException {
        HikariDataSource bean = bean(pool);

        assertThat(bean).isNotSameAs(pool).isSameAs(bean(bean)).isSameAs(bean.unwrap(HikariDataSource.class));
        assertThat(bean.getHikariPoolMXBean()).isSameAs(pool.getHikariPoolMXBean());
        assertCommitsOneRowAndRollsBackAnother(bean, bean);
    }

    @Test
    void codeThatHoldsTheBareDataSourceSharesTheBeansTransactions() {
        assertCommitsOneRowAndRollsBackAnother(bean(pool), pool);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stackedDataSourcesCountOnce(boolean poolIsBean) {
        DataSource inner = poolIsBean ? bean(pool) : pool;
        Routing routing = new Routing();
        routing.setTargetDataSources(Map.of("only", inner));
        routing.afterPropertiesSet();
        DataSource lazy = bean(new LazyConnectionDataSourceProxy(bean(routing)));

        assertCommitsOneRowAndRollsBackAnother(lazy, bean(new TransactionAwareDataSourceProxy(lazy)));
    }

    @Test
    void aTransactionAwareProxyIsWatchedWhereItsTransactionsEnd() {
        DataSource proxy = bean(new TransactionAwareDataSourceProxy(pool));

        assertCommitsOneRowAndRollsBackAnother(proxy, proxy);
    }

    @Test
    void anAnonymousSubclassKeepsItsSuperclass() {
        DelegatingDataSource anonymous = bean(new DelegatingDataSource(pool) {});

        assertCommitsOneRowAndRollsBackAnother(anonymous, anonymous);
    }

    @Test
    void springKnowsThePoolsOwnConnectionAsTheTransactions() {
        DataSource bean = bean(pool);
        new TransactionTemplate(new DataSourceTransactionManager(bean)).executeWithoutResult(status -> {
            Connection own = new JdbcTemplate(bean)
                    .queryForObject(
                            "SELECT 1", (rows, row) -> rows.getStatement().getConnection());

            assertThat(DataSourceUtils.isConnectionTransactional(own, bean)).isTrue();
        });
    }

    @Test
    void aLazyDataSourceStaysLazy() throws SQLException {
        DataSource lazy = bean(new LazyConnectionDataSourceProxy(pool));

        try (Connection connection = lazy.getConnection()) {
            connection.setAutoCommit(false);
            connection.setCatalog("other");
            connection.commit();
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
        assertCommitsOneRowAndRollsBackAnother(lazy, lazy);
    }

    @Test
    void aSingleConnectionIsNotClosedAfterItsFirstUse() {
        try (SingleConnectionDataSource single = bean(new SingleConnectionDataSource(pool.getJdbcUrl(), false))) {
            assertCommitsOneRowAndRollsBackAnother(single, single);
        }
    }

    @Test
    void aDataSourceOfAHiddenClassOrAProxyIsWatchedThroughItsInterfaces() {
        EmbeddedDatabase embedded = bean(new EmbeddedDatabaseBuilder()
                .setType(EmbeddedDatabaseType.H2)
                .generateUniqueName(true)
                .build());
        new JdbcTemplate(embedded).execute("CREATE TABLE target AS SELECT 1 AS id WITH NO DATA");
        new JdbcTemplate(embedded).update("INSERT INTO target VALUES (1)");
        embedded.shutdown();
        DataSource advised = (DataSource) new ProxyFactory(pool).getProxy();
        new JdbcTemplate(bean(advised)).update("INSERT INTO target VALUES (1), (2)");
        new JdbcTemplate(bean(SqlWatch.observe(pool))).update("INSERT INTO target VALUES (3)");

        assertThat(step.tables()).extracting(TableUse::rowsInserted).containsExactly(1L, 3L);
    }

    @Test
    void aBeanThatCannotBeSubclassedSafelyIsLeftAloneWithANotice() {
        List<String> notices = new ArrayList<>();
        Notices.sendTo((level, message) -> notices.add(message));
        try {
            for (DataSource unsafe :
                    List.of(new FinalClass(), new FinalMethod(), new PrivateListener(), new OwnConnections())) {
                assertThat(bean(unsafe)).isSameAs(unsafe);
            }
        } finally {
            Notices.sendTo(System.getLogger(Notices.LOGGER)::log);
        }

        assertThat(notices)
                .satisfiesExactly(
                        notice -> assertThat(notice).contains("'name'", "its class is final"),
                        notice -> assertThat(notice).contains("its method tenant is final"),
                        notice -> assertThat(notice).contains("its private method reload"),
                        notice -> assertThat(notice).contains("a type of its own"));
    }

    @Test
    void aBeanInACircularReferenceIsTheSameWrapperEverywhere() {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            context.getBeanFactory().addBeanPostProcessor(processor);
            context.register(NeedsTenants.class, Tenants.class);
            context.refresh();

            assertThat(context.getBean(Tenants.class).dataSource)
                    .isInstanceOf(DataSourcePostProcessor.Wrapper.class)
                    .isSameAs(context.getBean(NeedsTenants.class));
        }
    }

    @Test
    void noTableOrViewOfTheLogCounts(@TempDir Path home) {
        try (EtlTrail trail = EtlTrail.builder().home(home).open()) {
            trail.run("job", run -> {});
        }
        JdbcTemplate log =
                new JdbcTemplate(bean(new DriverManagerDataSource("jdbc:sqlite:" + home.resolve("etltrail.db"))));
        List<String> names =
                log.queryForList("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')", String.class);

        names.forEach(name -> log.execute("SELECT * FROM " + name));

        assertThat(names).contains("etl_runs", "ProcessLogMaster");
        assertThat(step.tables()).as("tables that IgnoredTables does not list").isEmpty();
    }

    private void assertCommitsOneRowAndRollsBackAnother(DataSource managed, DataSource used) {
        TransactionTemplate transaction = new TransactionTemplate(new DataSourceTransactionManager(managed));
        JdbcTemplate jdbc = new JdbcTemplate(used);
        transaction.executeWithoutResult(status -> jdbc.update("INSERT INTO target VALUES (?)", 1));
        transaction.executeWithoutResult(status -> {
            jdbc.update("INSERT INTO target VALUES (?)", 2);
            status.setRollbackOnly();
        });

        assertThat(jdbc.queryForList("SELECT id FROM target", Integer.class)).containsExactly(1);
        step.end();
        assertThat(step.tables()).singleElement().satisfies(table -> {
            assertThat(table.rowsInserted()).isOne();
            assertThat(table.rowsDeleted()).isZero();
        });
    }

    @SuppressWarnings("unchecked")
    private <T extends DataSource> T bean(T dataSource) {
        return (T) processor.postProcessAfterInitialization(dataSource, "name");
    }

    static class Routing extends AbstractRoutingDataSource {
        @Override
        protected Object determineCurrentLookupKey() {
            return "only";
        }
    }

    static final class FinalClass extends DelegatingDataSource {}

    static class FinalMethod extends DelegatingDataSource {
        public final String tenant() {
            return "only";
        }
    }

    static class PrivateListener extends DelegatingDataSource {
        @EventListener(String.class)
        @SuppressWarnings("UnusedMethod")
        private void reload() {}
    }

    static class OwnConnections extends DelegatingDataSource {
        @Override
        public ConnectionProxy getConnection() throws SQLException {
            return (ConnectionProxy) super.getConnection();
        }
    }

    static class NeedsTenants extends DelegatingDataSource {
        @Autowired
        Tenants tenants;

        @Override
        public void afterPropertiesSet() {}
    }

    static class Tenants {
        @Autowired
        NeedsTenants dataSource;
    }
}
