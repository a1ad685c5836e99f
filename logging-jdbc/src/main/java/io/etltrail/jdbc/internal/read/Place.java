package io.etltrail.jdbc.internal.read;

import io.etltrail.EtlTrailException;
import io.etltrail.Outcome;

/** Where a record's row is, so that the next page can start behind it. */
public record Place(int detailId, Outcome outcome, long position) {

    /** Reads what {@link #toString} gives. */
    public static Place parse(String text) {
        try {
            String[] parts = text.split("-", 3);
            return new Place(Integer.parseInt(parts[0]), Outcome.valueOf(parts[1]), Long.parseLong(parts[2]));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new EtlTrailException("There is no page '" + text + "'. Start again from the first page.");
        }
    }

    /** Whether the rows of that step and outcome come before this place, hold it, or come after it. */
    int orderOf(int otherDetailId, Outcome otherOutcome) {
        return otherDetailId == detailId ? otherOutcome.compareTo(outcome) : Integer.compare(otherDetailId, detailId);
    }

    @Override
    public String toString() {
        return detailId + "-" + outcome + "-" + position;
    }
}
