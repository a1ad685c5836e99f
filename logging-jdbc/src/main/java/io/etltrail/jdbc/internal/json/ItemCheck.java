package io.etltrail.jdbc.internal.json;

import io.etltrail.spi.RecordInput;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Blob;
import java.sql.Clob;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Inspects an item before Jackson serializes it. It refuses items that are too large, have a cycle, or would load or
 * consume something when they are read.
 */
final class ItemCheck {

    private static final int MOST_LEVELS = 50;
    private static final List<Class<?>> READ_ONCE = List.of(
            Iterator.class, Enumeration.class, AutoCloseable.class, Blob.class, Clob.class, java.sql.Array.class);

    /** The interfaces by which Hibernate, EclipseLink and MyBatis mark what they load on first use. */
    private static final Set<String> LAZY = Set.of(
            "HibernateProxy",
            "PersistentCollection",
            "PersistentAttributeInterceptable",
            "IndirectContainer",
            "ValueHolderInterface",
            "WriteReplaceInterface");

    /**
     * What is known about a class.
     *
     * @param obstacle why no object of the class can be serialized, or null
     */
    private record Shape(@Nullable String obstacle, List<Field> fields) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            ReflectionUtils.doWithFields(type, fields::add, ItemCheck::isWritten);
            return new Shape(obstacleOf(type), List.copyOf(fields));
        }
    };

    private long size;
    private @Nullable String obstacle;

    private ItemCheck() {}

    /** Returns why the item cannot be kept, or null if it is safe to serialize. */
    static @Nullable RecordInput refusalOf(Object item) {
        ItemCheck check = new ItemCheck();
        if (check.passes(item, 0)) {
            return null;
        }
        return check.obstacle == null
                ? RecordInput.TOO_LARGE
                : RecordInput.none("a " + item.getClass().getName() + " has " + check.obstacle);
    }

    private boolean passes(@Nullable Object value, int level) {
        size += value instanceof CharSequence text ? text.length() + 1 : 1;
        if (value == null || size > RecordInput.MOST_CHARS) {
            return size <= RecordInput.MOST_CHARS;
        }
        Shape shape = SHAPES.get(value.getClass());
        obstacle = level > MOST_LEVELS ? "a cycle, or more than 50 levels" : shape.obstacle();
        if (obstacle != null) {
            return false;
        }
        Iterator<?> parts = partsOf(value, shape);
        while (parts.hasNext()) {
            if (!passes(parts.next(), level + 1)) {
                return false;
            }
        }
        return true;
    }

    private static Iterator<?> partsOf(Object value, Shape shape) {
        if (value instanceof Collection<?> elements) {
            return elements.iterator();
        }
        if (value instanceof Map<?, ?> map) {
            return map.values().iterator();
        }
        if (value instanceof Optional<?> optional) {
            return optional.stream().iterator();
        }
        if (value.getClass().isArray()) {
            return IntStream.range(0, Array.getLength(value))
                    .mapToObj(i -> Array.get(value, i))
                    .iterator();
        }
        return shape.fields().isEmpty()
                ? Collections.emptyIterator()
                : shape.fields().stream()
                        .map(field -> ReflectionUtils.getField(field, value))
                        .iterator();
    }

    private static @Nullable String obstacleOf(Class<?> type) {
        if (READ_ONCE.stream().anyMatch(each -> each.isAssignableFrom(type))) {
            return "a stream or another open resource";
        }
        return Proxy.isProxyClass(type) || isLazy(type) ? "a proxy or a collection that may load lazily" : null;
    }

    private static boolean isLazy(Class<?> type) {
        return LAZY.contains(type.getSimpleName())
                || ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                        .flatMap(each -> each == type ? Stream.of(type.getInterfaces()) : Stream.of(each))
                        .anyMatch(ItemCheck::isLazy);
    }

    /**
     * Whether a field must be inspected. Enums and the JDK's classes count as plain values, and fields that Jackson
     * ignores are harmless.
     */
    private static boolean isWritten(Field field) {
        return !Modifier.isStatic(field.getModifiers())
                && !Modifier.isTransient(field.getModifiers())
                && !field.isSynthetic()
                && !field.getDeclaringClass().getName().startsWith("java.")
                && !field.getDeclaringClass().isEnum()
                && Stream.of(field.getAnnotations())
                        .map(annotation -> annotation.annotationType().getSimpleName())
                        .noneMatch(name -> name.equals("JsonIgnore") || name.equals("JsonBackReference"))
                && field.trySetAccessible();
    }
}
