package io.etltrail;

/** What a write does to the target. */
public enum Operation {
    INSERT(Outcome.INSERTED),
    UPDATE(Outcome.UPDATED),
    DELETE(Outcome.DELETED);

    private final Outcome outcome;

    Operation(Outcome outcome) {
        this.outcome = outcome;
    }

    public Outcome outcome() {
        return outcome;
    }
}
