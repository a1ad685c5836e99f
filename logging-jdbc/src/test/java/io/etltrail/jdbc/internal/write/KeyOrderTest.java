package io.etltrail.jdbc.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.Outcome;
import io.etltrail.spi.RecordRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyOrderTest {

    @ParameterizedTest
    @ValueSource(strings = {"", "C", "customer/2030/", "\u041a\u043b\u0438\u0435\u043d\u0442-"})
    void eachRowEndsNearItsPlaceWhateverTheKeysShare(String prefix) {
        Random random = new Random(prefix.hashCode());
        List<RecordRow> rows = new ArrayList<>();
        for (int position = 1; position <= 20_000; position++) {
            String key = position % 100 == 0 ? null : prefix + random.nextInt(3) + "-0000-" + random.nextInt(50_000);
            rows.add(new RecordRow(position, key, Outcome.WRITTEN, null, Map.of(), 0, 0));
        }
        List<RecordRow> exact = new ArrayList<>(rows);
        exact.sort(Comparator.comparing(RecordRow::key, Comparator.nullsFirst(Comparator.naturalOrder())));

        rows = IntStream.of(KeyOrder.of(rows)).mapToObj(rows::get).toList();

        assertThat(rows.stream().map(RecordRow::position).distinct()).hasSize(exact.size());
        for (int i = 0; i < rows.size(); i++) {
            assertThat(exact.subList(Math.max(0, i - 16), Math.min(exact.size(), i + 16))
                            .contains(rows.get(i)))
                    .as("the row at %d", i)
                    .isTrue();
        }
    }
}
