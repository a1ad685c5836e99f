package io.etltrail.jdbc.internal.resolve;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A set of related steps, indexed by their end times so that the steps after a given one are found without a scan. */
final class StepFamily {
    private final Map<Integer, LoggedStep> byId = new HashMap<>();
    private final List<Integer> ids;

    /** Maps the end of each step that ended later than all steps with lower ids to its index in {@code ids}. */
    private final NavigableMap<Instant, Integer> latestEnds = new TreeMap<>();

    StepFamily(Collection<LoggedStep> steps) {
        steps.forEach(step -> byId.put(step.detailId(), step));
        ids = new ArrayList<>(byId.keySet());
        ids.sort(null);
        for (int place = 0; place < ids.size(); place++) {
            Instant end = endOf(Objects.requireNonNull(byId.get(ids.get(place))));
            if (latestEnds.isEmpty() || end.isAfter(latestEnds.lastKey())) {
                latestEnds.put(end, place);
            }
        }
    }

    /** The ids in ascending order, starting at the first step that had not ended when the failed one started. */
    List<Integer> idsFrom(LoggedStep failed) {
        Map.Entry<Instant, Integer> first = latestEnds.ceilingEntry(failed.startedAt());
        return first == null ? List.of() : ids.subList(first.getValue(), ids.size());
    }

    /** Returns the step with this id if it is in the family and may follow the failed step. Otherwise null. */
    @Nullable
    LoggedStep after(LoggedStep failed, int detailId) {
        LoggedStep other = byId.get(detailId);
        return other != null && other.mayFollow(failed) ? other : null;
    }

    private static Instant endOf(LoggedStep step) {
        return Objects.requireNonNullElse(step.endedAt(), Instant.MAX);
    }
}
