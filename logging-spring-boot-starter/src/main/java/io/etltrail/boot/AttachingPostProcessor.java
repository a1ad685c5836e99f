package io.etltrail.boot;

import io.etltrail.EtlTrail;
import io.etltrail.batch.DeltaLoad;
import io.etltrail.batch.internal.BatchIntegration;
import io.etltrail.batch.internal.BatchIntegration.JobTracker;
import java.util.function.Supplier;
import org.springframework.aop.framework.Advised;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.function.SingletonSupplier;

/**
 * Attaches the listener to jobs and steps that are beans, and to jobs that are built at run time and passed to a
 * launcher bean. Any other job is detected through the job repository, and only its run and steps are logged.
 */
final class AttachingPostProcessor implements BeanPostProcessor, SmartInitializingSingleton {

    private final ListableBeanFactory beans;
    private final boolean enabled;
    private final BatchIntegration batch = BatchIntegration.isBatch6(getClass().getClassLoader())
            ? new io.etltrail.batch.internal.batch6.BatchBinding()
            : new io.etltrail.batch5.internal.BatchBinding();

    // Created lazily, because a bean that a post-processor requests too early misses the other post-processors.
    private final SingletonSupplier<JobTracker> tracker =
            SingletonSupplier.of((Supplier<JobTracker>) this::createTracker);

    AttachingPostProcessor(ListableBeanFactory beans, boolean enabled) {
        this.beans = beans;
        this.enabled = enabled;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (batch.isJobOrStep(bean) && isWanted()) {
            tracker.obtain().attach(bean);
        } else if (batch.isLauncher(bean) && isWanted()) {
            return BatchIntegration.advised(bean, call -> tracker.obtain().launch(call));
        } else if (batch.isRepository(bean) && bean instanceof Advised && isWanted()) {
            return BatchIntegration.advised(bean, call -> {
                Object result = call.proceed();
                if (call.getMethod().getName().equals("update") && call.getArguments()[0] != null) {
                    tracker.obtain().repositoryUpdated(call.getArguments()[0], bean);
                }
                return result;
            });
        }
        return bean;
    }

    /**
     * Spring calls this before any runner, so a wrong setting stops the application's start. Otherwise it would fail a
     * job whose first steps have already committed.
     */
    @Override
    public void afterSingletonsInstantiated() {
        if (hasDeltaLoads()) {
            beans.getBean(EtlTrail.class).integration().requirePlaceForWatermarks();
        }
        if (enabled) {
            tracker.obtain().recoverJobs();
        }
    }

    /** With the log switched off, a delta load still needs its window. */
    private boolean isWanted() {
        return enabled || hasDeltaLoads();
    }

    private boolean hasDeltaLoads() {
        return beans.getBeanNamesForType(DeltaLoad.class, true, false).length > 0;
    }

    private JobTracker createTracker() {
        JobTracker created = batch.trackerOf(beans.getBean(EtlTrail.class));
        created.addDeltaLoads(() -> beans.getBeanProvider(DeltaLoad.class).stream()
                .<DeltaLoad<?>>map(load -> load)
                .toList());
        return created;
    }
}
