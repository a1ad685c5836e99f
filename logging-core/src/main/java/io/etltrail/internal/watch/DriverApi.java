package io.etltrail.internal.watch;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Calls a driver's own public methods by reflection, for facts that JDBC does not offer. A call that fails gives null.
 */
final class DriverApi {

    private static final ClassValue<Map<String, Optional<Method>>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, Optional<Method>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private static final ClassValue<Map<String, Class<?>>> DRIVER_CLASSES = new ClassValue<>() {
        @Override
        protected Map<String, Class<?>> computeValue(Class<?> connectionClass) {
            return new ConcurrentHashMap<>();
        }
    };

    private DriverApi() {}

    /** Returns the driver's own connection behind any pools and proxies, or the given one if it cannot be unwrapped. */
    static Connection unwrap(Connection connection, String driverClass) {
        try {
            Map<String, Class<?>> loaded = DRIVER_CLASSES.get(connection.getClass());
            Class<?> type = loaded.get(driverClass);
            if (type == null) {
                type = load(driverClass, connection);
                loaded.put(driverClass, type);
            }
            return type.isInstance(connection) && type != Connection.class
                    ? connection
                    : (Connection) connection.unwrap(type);
        } catch (SQLException | ClassNotFoundException | RuntimeException | LinkageError hidden) {
            return connection;
        }
    }

    private static Class<?> load(String name, Connection connection) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, connection.getClass().getClassLoader());
        } catch (ClassNotFoundException e) {
            return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
        }
    }

    /** Calls each method, which takes no argument, on the result of the one before. */
    static @Nullable Object get(Object start, String... methods) {
        Object value = start;
        try {
            for (String name : methods) {
                Class<?> type = value.getClass();
                Optional<Method> method = METHODS.get(type).computeIfAbsent(name, unused -> find(type, name));
                value = method.isEmpty() ? null : method.get().invoke(value);
                if (value == null) {
                    return null;
                }
            }
            return value;
        } catch (ReflectiveOperationException | RuntimeException refused) {
            return null;
        }
    }

    private static Optional<Method> find(Class<?> type, String name) {
        try {
            return Optional.of(type.getMethod(name));
        } catch (NoSuchMethodException e) {
            return Optional.empty();
        }
    }
}
