package io.etltrail.internal.policy;

import io.etltrail.internal.Text;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Derives a record's kind from the class of its item. */
public final class ItemKinds extends ClassValue<Optional<String>> {
    private static final ItemKinds KINDS = new ItemKinds();

    /** The packages of generic containers that can carry any row or document, such as FieldSet and JsonNode. */
    private static final List<String> GENERIC_CONTAINER_PACKAGES = List.of(
            "org.springframework.batch.item.",
            "org.springframework.batch.infrastructure.",
            "org.springframework.messaging.",
            "com.fasterxml.jackson.",
            "tools.jackson.",
            "com.google.gson.",
            "org.json.",
            "org.apache.avro.generic.",
            "org.apache.commons.csv.",
            "org.jooq.impl.");

    private ItemKinds() {}

    /**
     * Returns the simple class name, or empty for a generic container or a JDK type, whose name says nothing about the
     * item.
     */
    public static Optional<String> of(Class<?> type) {
        return KINDS.get(type);
    }

    @Override
    protected Optional<String> computeValue(Class<?> type) {
        if (type.isArray()
                || Map.class.isAssignableFrom(type)
                || Collection.class.isAssignableFrom(type)
                || Proxy.isProxyClass(type)
                || GENERIC_CONTAINER_PACKAGES.stream().anyMatch(type.getName()::startsWith)
                || isOfJdk(type)) {
            return Optional.empty();
        }
        return isGenerated(type) ? of(type.getSuperclass()) : Optional.of(Text.key(type.getSimpleName()));
    }

    private static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    /** An anonymous class, or a subclass such as {@code Order$HibernateProxy$x1}, whose name differs at each start. */
    private static boolean isGenerated(Class<?> type) {
        return type.isAnonymousClass() || type.getSimpleName().contains("$");
    }
}
