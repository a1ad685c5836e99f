package io.etltrail.batch.internal.batch6;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the readers or writers that are nested in a wrapper, whether it is Batch's or the user's, by reading its
 * fields.
 */
final class Delegates {
    private static final int MOST_DELEGATES = 1_000;

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            try {
                ReflectionUtils.doWithFields(type, fields::add, Delegates::mayReferToDelegate);
            } catch (IllegalStateException needsAnAbsentLibrary) {
                return List.of();
            }
            return List.copyOf(fields);
        }
    };

    private Delegates() {}

    /** Returns the outermost object, followed by every object of the given type inside it. */
    static List<Object> of(@Nullable Object outermost, Class<?> type) {
        List<Object> found = new ArrayList<>();
        add(outermost, found);
        for (int i = 0; i < found.size() && found.size() < MOST_DELEGATES; i++) {
            Object wrapper = found.get(i);
            for (Field field : FIELDS.get(wrapper.getClass())) {
                try {
                    elementsOf(ReflectionUtils.getField(field, wrapper))
                            .takeWhile(type::isInstance)
                            .forEach(delegate -> add(delegate, found));
                } catch (RuntimeException e) {
                    // Another thread is changing the collection, or the scoped bean is not for this step.
                }
            }
        }
        return found;
    }

    /** Returns the current target of a scoped or advised proxy, or the bean itself if it is no proxy. */
    static @Nullable Object targetOf(@Nullable Object bean) {
        if (bean instanceof ScopedObject scoped) {
            return targetOf(scoped.getTargetObject());
        }
        Object target = bean instanceof Advised ? AopProxyUtils.getSingletonTarget(bean) : null;
        return target == null ? bean : targetOf(target);
    }

    private static void add(@Nullable Object bean, List<Object> found) {
        Object target = targetOf(bean);
        if (target != null && found.stream().noneMatch(each -> each == target)) {
            found.add(target);
        }
    }

    /**
     * Only the JDK's collections are iterated, because reading another kind, such as a lazy JPA collection, may have
     * side effects.
     */
    private static Stream<?> elementsOf(@Nullable Object value) {
        Object elements = value instanceof Map<?, ?> map && isOfJdk(map) ? map.values() : value;
        if (elements instanceof Collection<?> many && isOfJdk(many)) {
            return many.stream();
        }
        return elements instanceof Object[] array ? Stream.of(array) : Stream.ofNullable(elements);
    }

    private static boolean isOfJdk(Object collection) {
        return collection.getClass().getName().startsWith("java.util.");
    }

    private static boolean mayReferToDelegate(Field field) {
        return !Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive() && field.trySetAccessible();
    }
}
