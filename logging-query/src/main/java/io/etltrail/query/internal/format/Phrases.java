package io.etltrail.query.internal.format;

import io.etltrail.Breach;
import io.etltrail.Resolution;
import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.IncompleteRuns;
import io.etltrail.query.Cause;
import io.etltrail.query.Comparison;
import io.etltrail.query.EarlierLoad;
import io.etltrail.query.Estimate;
import io.etltrail.query.Gaps;
import io.etltrail.query.KeptInputCounts;
import io.etltrail.query.MeasuredRun;
import io.etltrail.query.Progress;
import io.etltrail.query.RecordInfo;
import io.etltrail.query.RunDetails;
import io.etltrail.query.RunInfo;
import io.etltrail.query.StepInfo;
import io.etltrail.query.TimeSpent;
import io.etltrail.query.UsualRun;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The phrases and sentences that the terminal and the dashboard share. */
public final class Phrases {
    /** The text that is shown for a run whose records have been purged. */
    public static final String PURGED = "purged in part or whole; the counts stand";

    private static final int STEPS_NAMED = 3;

    private Phrases() {}

    /** Null for a run that keeps no inputs. */
    public static @Nullable String inputs(KeptInputCounts inputs) {
        String why = inputs.reasons().isEmpty() ? "" : ": " + String.join("; ", inputs.reasons());
        return inputs.kept() + inputs.notKept() == 0
                ? null
                : Display.number(inputs.kept()) + " kept"
                        + (inputs.notKept() == 0 ? "" : ", " + Display.number(inputs.notKept()) + " not kept" + why);
    }

    public static String ago(Instant time, Instant now) {
        Duration age = Duration.between(time, now);
        return age.toMinutes() < 1 ? "just now" : Display.span(age.truncatedTo(ChronoUnit.MINUTES)) + " ago";
    }

    public static String change(long ms) {
        return (ms > 0 ? "+" : ms < 0 ? "-" : "") + Display.duration(Math.abs(ms));
    }

    /** The duration. For a run or step that is still running, it is the time so far followed by a plus sign. */
    public static String elapsed(Progress progress) {
        boolean growing = progress.status() == Status.RUNNING && progress.startedAt() != null;
        return Display.duration(progress.msSoFar()) + (growing ? "+" : "");
    }

    public static String unusual(List<MeasuredRun.Unusual> marks) {
        return marks.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    /** The record's key, or its position if it has no key. */
    public static String keyOf(RecordInfo record) {
        return record.key() == null ? "#" + record.position() : record.key();
    }

    public static String pairs(Map<String, String> values) {
        return values.entrySet().stream()
                .map(each -> each.getKey() + "=" + each.getValue())
                .collect(Collectors.joining(", "));
    }

    /** Empty for null, and for a text of one line. */
    public static String afterFirstLine(@Nullable String text) {
        return text == null ? "" : text.lines().skip(1).collect(Collectors.joining("\n"));
    }

    /** The root cause, prefixed with the error code unless the message already contains that. */
    public static @Nullable String reason(RecordInfo record) {
        return record.error() == null ? null : reason(record, record.errorCode(), Text.firstLine(record.error()));
    }

    public static @Nullable String reason(Cause cause) {
        return reason(cause.first(), cause.errorCode(), Objects.requireNonNullElse(cause.message(), ""));
    }

    private static @Nullable String reason(RecordInfo record, @Nullable String code, String message) {
        if (message.isEmpty()) {
            return code;
        }
        // A plain reason, such as "amount: must be greater than 0", has its exception's name on the next line, and
        // needs no code in front.
        boolean isPlain = String.valueOf(record.error()).contains("\nfrom " + code);
        return code == null || isPlain || message.contains(code) ? message : code + ": " + message;
    }

    /** Null unless it is a failure that has been resolved. */
    public static @Nullable String resolution(RecordInfo record) {
        Resolution resolution = record.resolution();
        if (resolution == null) {
            return null;
        }
        return resolution.how() == Resolution.How.BY_HAND
                ? "by " + resolution.operator() + " at " + Display.time(resolution.at()) + ": " + resolution.note()
                : resolution.how().name().toLowerCase(Locale.ROOT) + " by run " + resolution.masterId();
    }

    /** The file and line, as compilers and editors write them. */
    public static @Nullable String origin(RecordInfo record) {
        return record.source() == null || record.sourceLine() == null
                ? record.source()
                : record.source() + ":" + record.sourceLine();
    }

    /** The exit code and the first line of its description, or null if they add nothing to the status and the error. */
    public static @Nullable String exit(Progress progress) {
        String whole = wholeExit(progress);
        return whole == null ? null : Text.firstLine(whole);
    }

    /** As {@link #exit}, with all lines of the description. */
    public static @Nullable String wholeExit(Progress progress) {
        String code = progress.exitCode();
        String description = progress.exitDescription();
        Status status = progress.status();
        boolean completed = status == Status.SUCCEEDED || status == Status.COMPLETED_WITH_ERRORS;
        // The description of a failed or stopped run usually just repeats its exception.
        if (code == null
                || (completed ? code.equals("COMPLETED") && description == null : code.equals(status.name()))) {
            return null;
        }
        return description == null ? code : code + ": " + description;
    }

    /**
     * The clause that follows a step's duration, such as ", with 9 s in the write phase and 8 s in statements on item".
     */
    public static String shares(TimeSpent spent, LongFunction<String> time) {
        StringJoiner parts = new StringJoiner(" and ", ", with ", "").setEmptyValue("");
        if (spent.phase() != null) {
            parts.add(
                    time.apply(spent.phase().ms()) + " in the " + spent.phase().name() + " phase");
        }
        if (spent.table() != null) {
            parts.add(time.apply(spent.table().ms()) + " in statements on "
                    + spent.table().name());
        }
        return parts.toString();
    }

    /** The warning for an answer that is based on runs with incomplete logs. */
    public static Optional<String> incomplete(Gaps gaps) {
        return IncompleteRuns.warning(gaps.incompleteRuns());
    }

    /** The warning for an answer about records after a purge. */
    public static Optional<String> purged(Gaps gaps) {
        return Optional.ofNullable(gaps.purgedUntil()).map(until -> {
            return "Records of runs up to " + Display.time(until) + " have been purged, so outcomes may be missing.";
        });
    }

    /** The warning for a key's history that may lack the successes of these jobs. */
    public static Optional<String> onlyCounted(List<String> jobs) {
        return jobs.isEmpty()
                ? Optional.empty()
                : Optional.of("Some steps of '" + String.join("', '", jobs) + "' only counted their successes, as with"
                        + " failures-only or store-failures-only. Those are not in the store.");
    }

    /** Why failures that were counted may have no row. */
    public static String whyNoRows(RunInfo run) {
        if (run.recordsPurged()) {
            return "they were purged.";
        }
        return "they had no key, or were reported as a number"
                + (run.logComplete() ? "." : ", or are in the missing part of the log.");
    }

    /** The average rate since the start, or null while there are no rows. */
    public static @Nullable String rate(@Nullable Long rows, long ms) {
        if (rows == null || rows == 0 || ms <= 0) {
            return null;
        }
        double aSecond = 1_000.0 * rows / ms;
        if (aSecond >= 10) {
            return Display.number(Math.round(aSecond)) + " rows a second";
        }
        return aSecond >= 1 / 6.0
                ? Display.number(Math.round(60 * aSecond)) + " rows a minute"
                : String.format(Locale.ROOT, "%.1f rows an hour", 3_600 * aSecond);
    }

    /** Says how long a running job will still take, and what the estimate is based on. */
    public static String estimate(RunInfo run, @Nullable Estimate estimate) {
        if (estimate == null) {
            return run.restartOf() == null
                    ? "no estimate, as there is no earlier success to go by"
                    : "no estimate, as a restart does only a part of the work";
        }
        Estimate.StepBasis step = estimate.step();
        String basis;
        if (step == null) {
            basis = "it has taken "
                    + soFar(
                            run.progress().msSoFarOrZero(),
                            estimate.usual().run().progress().msSoFarOrZero());
        } else if (step.byRate()) {
            basis = "the step '" + step.name() + "' has " + Display.number(step.rows()) + " of the usual "
                    + Display.number(step.usualRows()) + " rows, at " + rate(step.rows(), Math.max(1, step.ms()));
        } else {
            basis = "the step '" + step.name() + "' has taken " + soFar(step.ms(), step.usualMs());
        }
        return (estimate.msLeft() == null ? "no estimate" : "about " + Display.duration(estimate.msLeft()) + " left")
                + ", as " + basis + " (usual is " + usual(estimate.usual()) + ")";
    }

    private static String soFar(long ms, long usualMs) {
        return Display.duration(ms)
                + (ms < usualMs ? " of the usual " : ", beyond the usual ")
                + Display.duration(usualMs);
    }

    public static String usual(UsualRun usual) {
        return "run " + usual.run().masterId()
                + (usual.among() == 1
                        ? ", the only earlier success"
                        : ", the median of " + usual.among() + " earlier successes");
    }

    /** The messages of the breaches, except one that is already shown as the run's error. */
    public static List<String> breaches(RunInfo run, List<Breach> breaches) {
        return breaches.stream()
                .map(Breach::message)
                .filter(message -> !message.equals(run.progress().error()))
                .toList();
    }

    public static List<String> earlierLoads(List<EarlierLoad> loads) {
        return loads.stream()
                .map(load -> load.source() + " was loaded before, by run "
                        + load.loadedBy().masterId() + " of "
                        + Display.time(load.loadedBy().progress().startedAt()))
                .distinct()
                .toList();
    }

    /** One line for each exit status that adds information, prefixed with the steps that have it. */
    public static List<String> exitsOfSteps(StepOutline outline) {
        Map<String, List<StepInfo>> byExit = new LinkedHashMap<>();
        for (StepInfo step : outline.steps()) {
            String exit = exit(step.progress());
            if (exit != null) {
                byExit.computeIfAbsent(exit, unused -> new ArrayList<>()).add(step);
            }
        }
        return byExit.entrySet().stream()
                .map(each -> steps(each.getValue(), outline) + ": " + each.getKey())
                .toList();
    }

    /** Names the first few steps, and says how many more there are. Null if there are none. */
    public static @Nullable String steps(List<StepInfo> steps, StepOutline outline) {
        return steps.isEmpty() ? null : Text.firstFew(steps, STEPS_NAMED, outline::nameOf);
    }

    /** Null unless a phase or a table explains the slowest step. */
    public static @Nullable String slowest(RunDetails details, StepOutline outline) {
        StepInfo step = details.slowestStep();
        return step == null || details.slowestStepsTime().isUnexplained()
                ? null
                : outline.nameOf(step) + ": " + elapsed(step.progress())
                        + shares(details.slowestStepsTime(), Display::duration);
    }

    public static String difference(Comparison comparison) {
        String first = "run " + comparison.first().masterId();
        String second = "Run " + comparison.second().masterId();
        if (comparison.first().progress().msSoFar() == null
                || comparison.second().progress().msSoFar() == null) {
            return "One of the runs has no known duration.";
        }
        long change = comparison.changeMs();
        if (change == 0) {
            return second + " took as long as " + first + ".";
        }
        Comparison.StepPair step = comparison.explanation();
        return second + " took " + Display.duration(Math.abs(change)) + (change > 0 ? " more" : " less") + " than "
                + first + ". "
                + (step == null
                        ? "No step explains it: the time between them changed by " + change(comparison.betweenStepsMs())
                        : "The step '" + step.fullName() + "' explains the most: " + change(step.changeMs())
                                + shares(step.timeSpent(), ms -> change(change > 0 ? ms : -ms)))
                + ".";
    }
}
