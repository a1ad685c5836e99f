package io.etltrail.samples.partitioned;

import io.etltrail.samples.Samples;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.batch.core.partition.support.AbstractPartitionHandler;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.stereotype.Component;

/** Starts this program again as a {@link Worker}, and waits for it. With a broker, Spring Batch Integration does this. */
@Component
@ConditionalOnBooleanProperty("second-jvm")
class SecondJvm extends AbstractPartitionHandler {

    private final JobRepository repository;
    private final ApplicationArguments arguments;

    SecondJvm(JobRepository repository, ApplicationArguments arguments) {
        this.repository = repository;
        this.arguments = arguments;
    }

    @Override
    protected Set<StepExecution> doHandle(StepExecution manager, Set<StepExecution> partitions) throws Exception {
        String ids =
                partitions.stream().map(each -> String.valueOf(each.getId())).collect(Collectors.joining(","));
        List<String> command = thisProgram();
        command.addAll(List.of("partitioned", "--spring.profiles.active=worker", "--partitions=" + ids));
        command.addAll(List.of(arguments.getSourceArgs()));

        int exitCode = new ProcessBuilder(command).inheritIO().start().waitFor();
        if (exitCode != 0) {
            throw new IllegalStateException("The worker exited with " + exitCode + ".");
        }
        return partitions.stream()
                .map(each -> Objects.requireNonNull(repository.getStepExecution(each.getId())))
                .collect(Collectors.toSet());
    }

    private static List<String> thisProgram() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        boolean isOneJar = !classPath.contains(File.pathSeparator);
        return new ArrayList<>(
                isOneJar ? List.of(java, "-jar", classPath) : List.of(java, "-cp", classPath, Samples.class.getName()));
    }
}
