package io.etltrail.batch.internal.batch6;

import io.etltrail.EtlTrail;
import io.etltrail.batch.internal.BatchIntegration;
import io.etltrail.internal.Notices;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;

/** Connects the starter to this version of Spring Batch, and warns if the version is one that we have not tested. */
public final class BatchBinding implements BatchIntegration {
    @Override
    public boolean isJobOrStep(Object bean) {
        return bean instanceof Job || bean instanceof Step;
    }

    @Override
    public boolean isLauncher(Object bean) {
        return bean instanceof JobOperator || BatchVersion.isLauncher(bean);
    }

    @Override
    public boolean isRepository(Object bean) {
        return bean instanceof JobRepository;
    }

    @Override
    public JobTracker trackerOf(EtlTrail trail) {
        return ExecutionTracker.of(trail);
    }

    static void checkVersion() {
        problems(Job.class.getPackage().getImplementationVersion(), PrivateField.missing())
                .forEach(Notices::warn);
    }

    /** The version is null in a jar that was repackaged without its manifest. */
    static List<String> problems(@Nullable String version, List<String> missingFields) {
        List<String> problems = new ArrayList<>();
        if (version != null && !version.startsWith(BatchVersion.TESTED_MAJOR + ".")) {
            problems.add("Spring Batch " + version + " is untested with this EtlTrail, which was made for version "
                    + BatchVersion.TESTED_MAJOR + ". Compare the log with your target, or upgrade EtlTrail.");
        }
        if (!missingFields.isEmpty()) {
            problems.add("This version of Spring Batch lacks the fields " + String.join(", ", missingFields)
                    + ". Steps that need them are logged with less detail, and may hold their watermarks.");
        }
        return problems;
    }
}
