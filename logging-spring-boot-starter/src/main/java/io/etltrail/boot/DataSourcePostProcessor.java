package io.etltrail.boot;

import io.etltrail.internal.Notices;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.RawTargetAccess;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.context.event.EventListener;
import org.springframework.core.InfrastructureProxy;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Wraps each data source bean, so that a step's SQL is watched. The wrapper is a subclass, so the bean can still be
 * injected by its class. The bean is wrapped after its initialization, so property binding and closing act on the bean
 * itself.
 */
final class DataSourcePostProcessor implements SmartInstantiationAwareBeanPostProcessor {

    /**
     * Marks a wrapper. Spring binds the transactions of an infrastructure proxy to the object that it wraps, so code
     * that still has the unwrapped data source takes part in the same transactions.
     */
    public interface Wrapper extends InfrastructureProxy, RawTargetAccess {
        /** Declared again here, since Spring would otherwise return the proxy in the place of its target. */
        @Override
        Object getWrappedObject();
    }

    private final boolean enabled;
    private final String beanOfStore;
    private final Set<String> wrappedEarly = ConcurrentHashMap.newKeySet();

    DataSourcePostProcessor(boolean enabled, String beanOfStore) {
        this.beanOfStore = beanOfStore;
        this.enabled = enabled;
    }

    /** A bean in a circular reference is handed out before it is initialized. */
    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        return needsWrapper(bean, name) && wrappedEarly.add(name) ? wrap(bean, name) : bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return needsWrapper(bean, name) && !wrappedEarly.remove(name) ? wrap(bean, name) : bean;
    }

    /** The target of a scoped proxy is a bean of its own. */
    private boolean needsWrapper(Object bean, String name) {
        return enabled
                && !name.equals(beanOfStore)
                && bean instanceof DataSource
                && !(bean instanceof Wrapper)
                && !(bean instanceof ScopedObject);
    }

    private static Object wrap(Object bean, String name) {
        Class<?> type = bean.getClass();
        // Nobody can inject such a bean by its class, or by a superclass.
        boolean isHidden = type.isAnonymousClass() || Modifier.isPrivate(type.getModifiers());
        boolean byInterfaces = Proxy.isProxyClass(type) || (isHidden && type.getSuperclass() == Object.class);
        DataSourceAdvice advice = new DataSourceAdvice(bean);
        try {
            // A transaction manager bypasses this proxy and uses its target, so the target must be wrapped to see the
            // commits.
            if (bean instanceof TransactionAwareDataSourceProxy aware) {
                DataSource target = aware.getTargetDataSource();
                if (target != null && !(target instanceof Wrapper)) {
                    aware.setTargetDataSource((DataSource) wrap(target, name));
                }
            }
            if (bean instanceof Advised proxy && !proxy.isFrozen()) {
                proxy.addAdvice(0, advice);
                return bean;
            }
            String obstacle = byInterfaces ? null : obstacleToSubclass(type);
            if (obstacle != null) {
                return leftAlone(bean, name, obstacle);
            }
            ProxyFactory factory = new ProxyFactory(bean);
            factory.setProxyTargetClass(!byInterfaces);
            factory.addInterface(Wrapper.class);
            factory.addAdvice(advice);
            Object wrapper = factory.getProxy(DataSourcePostProcessor.class.getClassLoader());
            advice.copyFieldsTo(wrapper);
            return wrapper;
        } catch (RuntimeException | LinkageError e) {
            return leftAlone(
                    bean, name, "no proxy can be made for it (" + e.getClass().getName() + ")");
        }
    }

    /**
     * Returns why the class cannot be wrapped in a subclass, or null. A final method, for example, would run on the
     * wrapper, whose fields are not kept up to date.
     */
    private static @Nullable String obstacleToSubclass(Class<?> type) {
        if (Modifier.isFinal(type.getModifiers())) {
            return "its class is final";
        }
        for (Class<?> each = type; each != Object.class; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                int modifiers = method.getModifiers();
                boolean isForCallers = Modifier.isPublic(modifiers)
                        || (each == type && !Modifier.isPrivate(modifiers) && !Modifier.isPublic(type.getModifiers()));
                if (isForCallers && Modifier.isFinal(modifiers) && !Modifier.isStatic(modifiers)) {
                    return "its method " + method.getName() + " is final";
                }
                if (Modifier.isPrivate(modifiers) && isCalledBySpring(method)) {
                    return "Spring could not call its private method " + method.getName() + " through a wrapper";
                }
                if (method.getName().equals("getConnection")
                        && method.getReturnType() != Connection.class
                        && Modifier.isPublic(modifiers)) {
                    return "it gives its connections as a type of its own";
                }
            }
        }
        return null;
    }

    private static boolean isCalledBySpring(Method method) {
        MergedAnnotations annotations = MergedAnnotations.from(method);
        return annotations.isPresent(EventListener.class) || annotations.isPresent(Scheduled.class);
    }

    private static Object leftAlone(Object bean, String name, String reason) {
        Notices.warn("The data source '" + name + "' (" + bean.getClass().getName() + ") is left as it is, since "
                + reason + ". Unless it passes its calls to another data source bean, its SQL is not watched. To watch"
                + " it, declare the bean as a DataSource and return trail.observe(dataSource).");
        return bean;
    }
}
