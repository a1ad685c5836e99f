package io.etltrail.batch.internal;

import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.util.ClassUtils;

/** Hides the major version of Spring Batch from the starter, which is not compiled against Spring Batch. */
public interface BatchIntegration {
    /** Version 6 moved the job into a package of its own. */
    static boolean isBatch6(@Nullable ClassLoader loader) {
        return ClassUtils.isPresent("org.springframework.batch.core.job.Job", loader);
    }

    /**
     * Adds the advice to the bean if it is a Spring proxy, and otherwise wraps it in a proxy. That proxy is a subclass,
     * so that the bean can still be injected by its class. A bean that cannot be subclassed is returned unchanged.
     */
    static Object advised(Object bean, MethodInterceptor advice) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            proxy.addAdvice(0, advice);
            return bean;
        }
        if (Modifier.isFinal(bean.getClass().getModifiers()) || Proxy.isProxyClass(bean.getClass())) {
            return bean;
        }
        ProxyFactory factory = new ProxyFactory(bean);
        factory.setProxyTargetClass(true);
        factory.addAdvice(advice);
        return factory.getProxy(bean.getClass().getClassLoader());
    }

    boolean isJobOrStep(Object bean);

    boolean isLauncher(Object bean);

    boolean isRepository(Object bean);

    JobTracker trackerOf(EtlTrail trail);

    /** Tracks the jobs of one {@code EtlTrail}. */
    interface JobTracker {
        void attach(Object jobOrStep);

        /** Runs crash recovery for every attached job. */
        void recoverJobs();

        /** Intercepts each call of a launcher or operator. */
        @Nullable
        Object launch(MethodInvocation call) throws Throwable;

        void addDeltaLoads(Supplier<List<DeltaLoad<?>>> loads);

        /**
         * Called after each update of the job repository. This detects the start of a job that has no listener of ours.
         */
        void repositoryUpdated(Object entity, Object repository);
    }
}
