package io.etltrail.internal.policy;

import io.etltrail.RecordKey;
import io.etltrail.internal.Text;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads one value of an item. */
@FunctionalInterface
public interface ItemProperty {

    /** The result for an item that has no such property, as opposed to a property that is null. */
    Object ABSENT = new Object();

    /** The member that is marked {@link RecordKey}. */
    ItemProperty ANNOTATED = ofMember(
            (type, method) -> method.isAnnotationPresent(RecordKey.class),
            field -> field.isAnnotationPresent(RecordKey.class));

    /** Returns the value, null or {@link #ABSENT}. An exception from the user's getter or function is not caught. */
    @Nullable
    Object read(Object item);

    static <T> ItemProperty of(Class<T> type, Function<? super T, ? extends @Nullable Object> function) {
        return item -> type.isInstance(item) ? function.apply(type.cast(item)) : ABSENT;
    }

    /** A record component, getter, field or map key, or a dotted path of them. Letter case does not matter. */
    static ItemProperty named(String path) {
        int dot = path.indexOf('.');
        ItemProperty whole = simple(path);
        if (dot < 0) {
            return whole;
        }
        ItemProperty first = simple(path.substring(0, dot));
        ItemProperty rest = named(path.substring(dot + 1));
        return item -> {
            Object value = first.read(item);
            if (value == ABSENT) {
                return whole.read(item); // A map's key may contain a dot.
            }
            return value == null ? null : rest.read(value);
        };
    }

    /**
     * Joins the parts' values with slashes. The result is absent if any part is absent, and otherwise null if any part
     * is null.
     */
    static ItemProperty joined(List<ItemProperty> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        return item -> {
            StringJoiner joined = new StringJoiner("/");
            boolean whole = true;
            for (ItemProperty part : parts) {
                Object value = part.read(item);
                if (value == ABSENT) {
                    return ABSENT;
                }
                whole &= value != null;
                joined.add(value == null ? "" : Text.of(value));
            }
            return whole ? joined.toString() : null;
        };
    }

    private static ItemProperty simple(String name) {
        List<String> getters = List.of("get" + name, "is" + name);
        ItemProperty member = ofMember(
                // A method without "get" or "is" could have side effects, so it is used only if a field has the same
                // name.
                (type, method) -> getters.stream().anyMatch(method.getName()::equalsIgnoreCase)
                        || (method.getName().equalsIgnoreCase(name) && isAccessor(type, method)),
                field -> field.getName().equalsIgnoreCase(name));
        return item -> item instanceof Map<?, ?> map ? entry(map, name) : member.read(item);
    }

    private static boolean isAccessor(Class<?> type, Method method) {
        return List.of(type.getDeclaredFields()).stream()
                .anyMatch(field -> field.getName().equals(method.getName()));
    }

    private static @Nullable Object entry(Map<?, ?> map, String name) {
        if (map.containsKey(name)) {
            return map.get(name);
        }
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (entry.getKey() instanceof String key && key.equalsIgnoreCase(name)) {
                return entry.getValue();
            }
        }
        return ABSENT;
    }

    private static ItemProperty ofMember(BiPredicate<Class<?>, Method> isGetter, Predicate<Field> isField) {
        ClassValue<ItemProperty> byType = new ClassValue<>() {
            @Override
            protected ItemProperty computeValue(Class<?> type) {
                return getter(type, isGetter).or(() -> field(type, isField)).orElse(item -> ABSENT);
            }
        };
        return item -> byType.get(item.getClass()).read(item);
    }

    private static Optional<ItemProperty> getter(Class<?> type, BiPredicate<Class<?>, Method> wanted) {
        for (Class<?> owner = type; owner != null && owner != Object.class; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getParameterCount() == 0
                        && method.getReturnType() != void.class
                        && !Modifier.isStatic(method.getModifiers())
                        && wanted.test(owner, method)
                        && method.trySetAccessible()) {
                    return Optional.of(item -> reflect(() -> method.invoke(item)));
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<ItemProperty> field(Class<?> type, Predicate<Field> wanted) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && wanted.test(field) && field.trySetAccessible()) {
                    return Optional.of(item -> reflect(() -> field.get(item)));
                }
            }
        }
        return Optional.empty();
    }

    private static @Nullable Object reflect(Reflection reflection) {
        try {
            return reflection.call();
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A reflective read. */
    interface Reflection {
        @Nullable
        Object call() throws ReflectiveOperationException;
    }
}
