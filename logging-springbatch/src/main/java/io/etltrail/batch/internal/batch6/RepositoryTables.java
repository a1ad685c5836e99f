package io.etltrail.batch.internal.batch6;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Distinguishes the job repository's SQL statements from the other statements of one step. */
final class RepositoryTables {
    /** The repository's tables have a prefix of the user's choice. */
    private static final Pattern REPOSITORY_TABLE = Pattern.compile(
            "(?i).*(JOB_INSTANCE|JOB_EXECUTION(_PARAMS|_CONTEXT)?|STEP_EXECUTION(_CONTEXT)?|(JOB|_INSTANCE|_EXECUTION)_SEQ)");

    private static final int MOST_REMEMBERED = 1_000;

    private final Map<String, Boolean> hasRepositoryName = new ConcurrentHashMap<>();
    private final Set<String> seenInRepository = ConcurrentHashMap.newKeySet();

    /**
     * The table's name is not enough, because a tasklet or a writer may itself write to the repository's tables, for
     * example to purge them. In that case the call stack decides.
     */
    boolean isUsedByRepository(String table, BooleanSupplier mayBeTaskletOrWriter) {
        if (!hasRepositoryName(table)) {
            return false;
        }
        if (seenInRepository.contains(table) && !mayBeTaskletOrWriter.getAsBoolean()) {
            return true;
        }
        boolean isInRepository = CallStack.isInRepository();
        if (isInRepository) {
            seenInRepository.add(table);
        }
        return isInRepository;
    }

    private boolean hasRepositoryName(String table) {
        if (hasRepositoryName.size() > MOST_REMEMBERED) {
            hasRepositoryName.clear();
        }
        Boolean known = hasRepositoryName.get(table);
        return known != null
                ? known
                : hasRepositoryName.computeIfAbsent(table, REPOSITORY_TABLE.asMatchPredicate()::test);
    }
}
