package io.etltrail.internal.policy;

import io.etltrail.EtlTrailException;
import io.etltrail.ExpectSettings;
import io.etltrail.OnBreach;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The expectations that are set at one level, or those that apply to one run or step. A null field is not set. */
public final class ExpectRule implements ExpectSettings {

    private @Nullable Long minRows;
    private boolean minRowsIsForAllJobs;
    private @Nullable BigDecimal maxRejectPercent;
    private @Nullable Long percentFromRows;
    private @Nullable Boolean newInput;
    private @Nullable OnBreach onBreach;

    @Override
    public ExpectSettings minRows(long rows) {
        minRows = notNegative("min-rows", rows);
        return this;
    }

    @Override
    public ExpectSettings maxRejectPercent(double percent) {
        if (!(percent >= 0 && percent <= 100)) {
            throw new EtlTrailException("expect.max-reject-percent must be from 0 to 100, not " + percent + ".");
        }
        maxRejectPercent = BigDecimal.valueOf(percent).stripTrailingZeros();
        return this;
    }

    @Override
    public ExpectSettings percentFromRows(long rows) {
        percentFromRows = notNegative("percent-from-rows", rows);
        return this;
    }

    @Override
    public ExpectSettings newInput(boolean required) {
        newInput = required;
        return this;
    }

    @Override
    public ExpectSettings onBreach(OnBreach action) {
        onBreach = action;
        return this;
    }

    public @Nullable Long givenMinRows() {
        return minRows;
    }

    public boolean minRowsIsForAllJobs() {
        return minRowsIsForAllJobs;
    }

    public @Nullable BigDecimal givenMaxRejectPercent() {
        return maxRejectPercent;
    }

    public @Nullable Long givenPercentFromRows() {
        return percentFromRows;
    }

    public @Nullable Boolean givenNewInput() {
        return newInput;
    }

    public @Nullable OnBreach givenOnBreach() {
        return onBreach;
    }

    public boolean countsRows() {
        return minRows != null || maxRejectPercent != null;
    }

    public boolean wantsNewInput() {
        return Boolean.TRUE.equals(newInput);
    }

    public boolean fails() {
        return onBreach == OnBreach.FAIL;
    }

    ExpectRule forAllJobs() {
        ExpectRule copy = overriddenBy(this);
        copy.minRowsIsForAllJobs = true;
        return copy;
    }

    /**
     * Returns the expectations that a container's steps inherit. The minimum of rows is left out, since it applies to
     * the container as a whole.
     */
    ExpectRule inherited() {
        ExpectRule copy = overriddenBy(this);
        copy.minRows = null;
        return copy;
    }

    /** Returns a copy in which the narrower level's settings override these. */
    ExpectRule overriddenBy(ExpectRule narrower) {
        ExpectRule rule = new ExpectRule();
        ExpectRule counted = narrower.minRows != null ? narrower : this;
        rule.minRows = counted.minRows;
        rule.minRowsIsForAllJobs = counted.minRowsIsForAllJobs;
        rule.maxRejectPercent = narrower.maxRejectPercent != null ? narrower.maxRejectPercent : maxRejectPercent;
        rule.percentFromRows = narrower.percentFromRows != null ? narrower.percentFromRows : percentFromRows;
        rule.newInput = narrower.newInput != null ? narrower.newInput : newInput;
        rule.onBreach = narrower.onBreach != null ? narrower.onBreach : onBreach;
        return rule;
    }

    private static long notNegative(String setting, long rows) {
        if (rows < 0) {
            throw new EtlTrailException("expect." + setting + " cannot be negative: " + rows + ".");
        }
        return rows;
    }
}
