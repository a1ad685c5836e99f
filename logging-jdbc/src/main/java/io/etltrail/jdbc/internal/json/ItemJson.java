package io.etltrail.jdbc.internal.json;

import io.etltrail.EtlTrailException;
import io.etltrail.internal.store.ItemSerializer;
import io.etltrail.spi.RecordInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Serializes an item's fields as JSON. It does not call getters, which may compute, load or change something. It uses
 * the application's jackson-databind. That is not a dependency of ours, because its mere presence changes what Spring
 * and Hibernate do.
 */
public final class ItemJson implements ItemSerializer {

    private static final String NO_JACKSON = "the class path has no jackson-databind, of version 2 or 3";
    private static final @Nullable Mapper MAPPER = find();

    /** What the two versions of Jackson have in common. */
    interface Mapper {
        String write(Object item) throws IOException;

        <T> T read(String json, Class<T> type) throws IOException;
    }

    @Override
    public RecordInput copyOf(Object item) {
        if (MAPPER == null) {
            return RecordInput.none(NO_JACKSON);
        }
        RecordInput refusal = ItemCheck.refusalOf(item);
        try {
            return refusal != null ? refusal : RecordInput.json(MAPPER.write(item), item.getClass());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("UnusedException") // The cause would quote the input.
    public static <T> T read(String json, Class<T> type) {
        if (MAPPER == null) {
            throw new EtlTrailException("A kept item cannot be read: " + NO_JACKSON + ".");
        }
        try {
            return MAPPER.read(json, type);
        } catch (IOException | RuntimeException e) {
            throw new EtlTrailException("The kept item does not fit " + type.getName() + " ("
                    + e.getClass().getSimpleName() + ").");
        }
    }

    private static @Nullable Mapper find() {
        ClassLoader loader = ItemJson.class.getClassLoader();
        if (ClassUtils.isPresent("tools.jackson.databind.ObjectMapper", loader)) {
            return new Jackson3();
        }
        return ClassUtils.isPresent("com.fasterxml.jackson.databind.ObjectMapper", loader) ? new Jackson2() : null;
    }
}
