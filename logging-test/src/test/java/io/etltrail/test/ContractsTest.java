package io.etltrail.test;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.etltrail.SchemaMode;
import io.etltrail.internal.store.StoreFactory;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.StoreSettings;
import io.etltrail.testing.Db;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The logs of logging-jdbc are here, as this module depends on that one. */
class ContractsTest {

    @TempDir
    Path home;

    private String rows(String query) {
        return Db.embedded(home).rows(query).toString();
    }

    @Nested
    class OfTheStore extends LogProviderContract {
        @Override
        protected LogProvider newProvider() {
            StoreSettings settings = new StoreSettings(home, null, null, null, null, SchemaMode.CREATE);
            return ServiceLoader.load(StoreFactory.class)
                    .findFirst()
                    .orElseThrow()
                    .create(settings);
        }

        @Override
        protected String stored() {
            return rows("SELECT source_name, message FROM etl_events")
                    + rows("SELECT record_key FROM etl_records ORDER BY record_key");
        }

        @Override
        protected boolean keepsRecords() {
            return true;
        }
    }

    @Nested
    class OfAdf extends LogProviderContract {
        @Override
        protected LogProvider newProvider() {
            return ofType("adf", Map.of(), home);
        }

        @Override
        protected String stored() {
            return rows("SELECT * FROM ADF_LogsRecording ORDER BY LogsRecordingID");
        }

        @Override
        protected boolean keepsEvents() {
            return false;
        }

        @Override
        protected boolean keepsRecords() {
            return true;
        }
    }

    @Nested
    class OfSysssislog extends LogProviderContract {
        @Override
        protected LogProvider newProvider() {
            return ofType("sysssislog", Map.of(), home);
        }

        @Override
        protected String stored() {
            return rows("SELECT source, message FROM sysssislog ORDER BY id");
        }
    }

    @Nested
    class OfMemory extends LogProviderContract {
        private final MemoryLog log = new MemoryLog();

        @Override
        protected LogProvider newProvider() {
            return log;
        }

        @Override
        protected String stored() {
            return log.events().stream()
                    .map(event -> event.sourceName() + event.message())
                    .toList()
                    .toString();
        }
    }

    @Test
    void aProviderThatRepeatsEntriesFailsTheContract() {
        StringBuilder sent = new StringBuilder();
        LogProviderContract contract = new LogProviderContract() {
            @Override
            protected LogProvider newProvider() {
                return new MessageLog(message -> sent.append(message).append(message));
            }

            @Override
            protected String stored() {
                return sent.toString();
            }
        };
        assertThatThrownBy(contract::storesEachEntryOnceAndInOrder).hasMessageContaining("[1, 1, 2, 2,");
    }
}
