package io.etltrail.internal.policy;

/** The settings that hold for one run or step. */
public record Rules(RecordRule records, EventRule events) {

    Rules() {
        this(new RecordRule(), new EventRule());
    }

    Rules under(Rules inner) {
        return new Rules(records.under(inner.records), events.under(inner.events));
    }
}
