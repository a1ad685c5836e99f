package io.etltrail.internal.policy;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the structured fields of errors from libraries that this module does not depend on. */
final class ErrorGetters {

    private static final ClassValue<Map<String, Method>> BY_NAME = new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            Map<String, Method> getters = new HashMap<>();
            for (Method method : type.getMethods()) {
                if (method.getParameterCount() == 0 && method.trySetAccessible()) {
                    getters.put(method.getName(), method);
                }
            }
            return getters;
        }
    };

    private ErrorGetters() {}

    static boolean isA(Throwable error, String className) {
        for (Class<?> type = error.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(className)) {
                return true;
            }
        }
        return false;
    }

    /** The elements of what the getter returns, or none. */
    static List<Object> list(Object target, String name) {
        List<Object> elements = new ArrayList<>();
        if (call(target, name) instanceof Iterable<?> all) {
            all.forEach(elements::add);
        }
        return elements;
    }

    /**
     * Returns the violation or exception behind one of Spring's binding or validation errors, or null if it has none.
     */
    static @Nullable Object unwrap(Object error) {
        try {
            Method unwrap = error.getClass().getMethod("unwrap", Class.class);
            return unwrap.invoke(error, Object.class);
        } catch (ReflectiveOperationException | RuntimeException madeFromNothing) {
            return null;
        }
    }

    /** Calls a getter by name. Returns null if there is no such method, or if it fails. */
    static @Nullable Object call(Object target, String name) {
        try {
            Method getter = BY_NAME.get(target.getClass()).get(name);
            return getter == null ? null : getter.invoke(target);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            return null;
        }
    }
}
