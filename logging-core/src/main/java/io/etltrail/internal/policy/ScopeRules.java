package io.etltrail.internal.policy;

/** The settings that apply to one run or step. */
public record ScopeRules(RecordRule records, EventRule events, ExpectRule expect) {

    ScopeRules() {
        this(new RecordRule(), new EventRule(), new ExpectRule());
    }

    ScopeRules under(ScopeRules inner) {
        return new ScopeRules(records.under(inner.records), events.under(inner.events), expect.under(inner.expect));
    }

    /** Returns the rules that a flow or step inside this container inherits. */
    ScopeRules inherited() {
        return expect.givenMinRows() == null ? this : new ScopeRules(records, events, expect.inherited());
    }
}
