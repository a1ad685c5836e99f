package io.etltrail.internal.watch;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The invocation handler of a proxy for one JDBC object. The proxy has all the public interfaces of that object, so a
 * cast to a driver's or a pool's own interface still works.
 */
abstract class JdbcForwarder implements InvocationHandler {

    private static final Object[] NO_ARGUMENTS = {};

    private static final List<Class<?>> JDBC_INTERFACES = List.of(
            DataSource.class,
            Connection.class,
            Statement.class,
            PreparedStatement.class,
            CallableStatement.class,
            ResultSet.class,
            DatabaseMetaData.class);

    /** The constructor of the proxy class for each class of target. */
    private static final ClassValue<Constructor<?>> PROXIES = new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
            // JDBC's interfaces come first: a proxy attributes each method to the first interface that declares it, and
            // a driver's interface may declare JDBC's methods again.
            Set<Class<?>> found = new LinkedHashSet<>(JDBC_INTERFACES);
            found.removeIf(each -> !each.isAssignableFrom(type));
            Set<Class<?>> jdbcOnly = new LinkedHashSet<>(found);
            for (Class<?> each = type; each != null; each = each.getSuperclass()) {
                addInterfaces(each, found);
            }
            try {
                return proxyConstructor(type.getClassLoader(), found);
            } catch (IllegalArgumentException notAllVisible) {
                return proxyConstructor(JdbcForwarder.class.getClassLoader(), jdbcOnly);
            }
        }
    };

    /** {@code isWrapperFor(Marker.class)} is true only for these proxies, and for wrappers around them. */
    private interface Marker {}

    private final Object target;
    private @Nullable Object proxy;

    JdbcForwarder(Object target) {
        this.target = target;
    }

    /** The forwarder behind the object, if it is one of our proxies. */
    static @Nullable JdbcForwarder of(Object object) {
        return object instanceof Proxy
                        && Proxy.isProxyClass(object.getClass())
                        && Proxy.getInvocationHandler(object) instanceof JdbcForwarder forwarder
                ? forwarder
                : null;
    }

    /** Whether the object is one of these proxies, or wraps one. */
    static boolean isWatched(Wrapper object) {
        try {
            return object.isWrapperFor(Marker.class);
        } catch (SQLException | RuntimeException | AbstractMethodError notSupported) {
            return false;
        }
    }

    private static void addInterfaces(Class<?> type, Set<Class<?>> found) {
        for (Class<?> each : type.getInterfaces()) {
            if (Modifier.isPublic(each.getModifiers())
                    && !each.isSealed()
                    && each.getModule().isExported(each.getPackageName())) {
                found.add(each);
            } else {
                addInterfaces(each, found);
            }
        }
    }

    private static Constructor<?> proxyConstructor(@Nullable ClassLoader loader, Set<Class<?>> interfaces) {
        Object sample =
                Proxy.newProxyInstance(loader, interfaces.toArray(Class<?>[]::new), (self, method, args) -> null);
        return sample.getClass().getConstructors()[0];
    }

    /** Makes the proxy. */
    final <T> T proxyAs(Class<T> type) {
        try {
            proxy = PROXIES.get(target.getClass()).newInstance(this);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return type.cast(proxy);
    }

    final Object target() {
        return target;
    }

    private boolean isTargetOrItsProxy(@Nullable Object object) {
        JdbcForwarder other = object == null ? null : of(object);
        return object == target || (other != null && other.target == target);
    }

    final Object proxy() {
        return Objects.requireNonNull(proxy);
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object @Nullable [] args) throws Throwable {
        if (args != null && method.getDeclaringClass() == Object.class) {
            // Object's only method with an argument is equals.
            return isTargetOrItsProxy(args[0]);
        }
        return call(method, args == null ? NO_ARGUMENTS : args);
    }

    abstract @Nullable Object call(Method method, Object[] args) throws Throwable;

    final @Nullable Object forward(Method method, Object[] args) throws Throwable {
        if (args.length == 1 && args[0] == Marker.class) {
            return true;
        }
        try {
            return method.invoke(target, args);
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNullElse(e.getCause(), e);
        }
    }

    /** Whether the method hands out, or belongs to, the driver's own API. */
    static boolean leavesJdbc(Method method) {
        String owner = method.getDeclaringClass().getPackageName();
        return method.getName().equals("unwrap") || !(owner.equals("java.sql") || owner.equals("java.lang"));
    }
}
