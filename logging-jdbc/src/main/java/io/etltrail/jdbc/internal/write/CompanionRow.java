package io.etltrail.jdbc.internal.write;

import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.jdbc.internal.sql.ColumnValues;
import io.etltrail.jdbc.internal.sql.FreeText;
import io.etltrail.spi.State;

/**
 * The columns that etl_run_log and etl_step_log share. They are the companion tables of ProcessLogMaster and
 * ProcessLogDetail.
 */
final class CompanionRow {

    private CompanionRow() {}

    static ColumnValues state(ColumnValues row, State state) {
        return row.set("status", state.status())
                .set("started_at", state.startedAt())
                .set("ended_at", state.endedAt())
                .set("exit_code", FreeText.of(state.exitCode(), Text.NAME_LIMIT))
                .set("exit_description", FreeText.of(state.exitDescription()))
                .set("elapsed_ms", state.elapsedMs())
                .set("error_message", FreeText.of(state.error()));
    }

    /**
     * Whether an incoming status replaces the stored one. A real end wins over ABANDONED in either order, and nothing
     * makes an ended run or step running again.
     */
    static boolean replaces(Status incoming, Status stored) {
        return rank(incoming) >= rank(stored);
    }

    private static int rank(Status status) {
        return !status.hasEnded() ? 0 : status == Status.ABANDONED ? 1 : 2;
    }
}
