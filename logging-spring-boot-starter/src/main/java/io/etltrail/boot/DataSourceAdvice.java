package io.etltrail.boot;

import io.etltrail.integration.Integration;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.core.InfrastructureProxy;
import org.springframework.util.ReflectionUtils;

/**
 * Intercepts the calls of a wrapped data source bean: it passes each call on, and watches the connections that steps
 * get.
 */
final class DataSourceAdvice implements MethodInterceptor {

    private final Object bean;
    private volatile boolean hasConnected;

    DataSourceAdvice(Object bean) {
        this.bean = bean;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        if (call.getMethod().getDeclaringClass() == DataSourcePostProcessor.Wrapper.class) {
            return bean instanceof InfrastructureProxy inner ? inner.getWrappedObject() : bean;
        }
        Integration.beforeDataSourceCall(call.getArguments());
        Object result = call.proceed();
        if (!hasConnected && result instanceof Connection && call instanceof ProxyMethodInvocation invocation) {
            // A pool starts at its first connection, which changes its fields.
            copyFieldsTo(invocation.getProxy());
            hasConnected = true;
        }
        return Integration.afterDataSourceCall(call.getMethod(), result);
    }

    /**
     * Copies the bean's fields into a wrapper that is a subclass. The wrapper never uses them, but Boot's pool metrics
     * read HikariCP's private field for the pool.
     */
    void copyFieldsTo(Object wrapper) {
        if (wrapper.getClass().getSuperclass() == bean.getClass()) {
            ReflectionUtils.doWithFields(bean.getClass(), field -> copy(field, wrapper), DataSourceAdvice::isCopied);
        }
    }

    private static boolean isCopied(Field field) {
        return !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible();
    }

    private void copy(Field field, Object wrapper) {
        try {
            field.set(wrapper, field.get(bean));
        } catch (IllegalAccessException refused) {
            // Only code that reads this field by reflection will miss it.
        }
    }
}
