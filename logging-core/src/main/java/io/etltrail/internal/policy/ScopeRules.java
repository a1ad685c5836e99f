package io.etltrail.internal.policy;

/** The settings that apply to one run or step. */
public record ScopeRules(RecordRule records, EventRule events, ExpectRule expect) {

    ScopeRules() {
        this(new RecordRule(), new EventRule(), new ExpectRule());
    }

    ScopeRules overriddenBy(ScopeRules inner) {
        return new ScopeRules(
                records.overriddenBy(inner.records),
                events.overriddenBy(inner.events),
                expect.overriddenBy(inner.expect));
    }

    /** Returns the rules that a flow or step inside this container inherits. */
    ScopeRules inherited() {
        return expect.givenMinRows() == null ? this : new ScopeRules(records, events, expect.inherited());
    }
}
