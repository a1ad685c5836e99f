package io.etltrail.internal.journal;

import io.etltrail.spi.InputUse;
import io.etltrail.spi.PhaseTimes;
import io.etltrail.spi.StepDetails;
import io.etltrail.spi.TableLocation;
import io.etltrail.spi.TableUse;
import java.util.ArrayList;
import java.util.List;

/** Writes and reads a step's times, tables and inputs, which came with format 2. */
final class DetailsCodec {

    private DetailsCodec() {}

    static void writeTables(List<TableUse> tables, JournalOutput out) {
        out.number(tables.size());
        for (TableUse table : tables) {
            out.name(table.database());
            out.name(table.table());
            out.optionalNumber(table.rowsInserted());
            out.optionalNumber(table.rowsUpdated());
            out.optionalNumber(table.rowsDeleted());
            out.optionalNumber(table.rowsWritten());
            out.flag(table.wasRead());
            out.number(table.statements());
            out.number(table.elapsedMs());
            out.number(table.locations().size());
            for (TableLocation location : table.locations()) {
                out.name(location.server());
                out.name(location.name());
                out.flag(location.isTarget());
            }
        }
    }

    static List<TableUse> readTables(JournalInput in) {
        List<TableUse> tables = new ArrayList<>();
        for (int left = in.size(); left > 0; left--) {
            tables.add(new TableUse(
                    in.name(),
                    in.name(),
                    in.optionalNumber(),
                    in.optionalNumber(),
                    in.optionalNumber(),
                    in.optionalNumber(),
                    in.flag(),
                    in.number(),
                    in.number(),
                    readLocations(in)));
        }
        return tables;
    }

    private static List<TableLocation> readLocations(JournalInput in) {
        List<TableLocation> locations = new ArrayList<>();
        for (int left = in.size(); left > 0; left--) {
            locations.add(new TableLocation(in.name(), in.name(), in.flag()));
        }
        return locations;
    }

    static void write(StepDetails details, JournalOutput out) {
        PhaseTimes times = details.times();
        out.optionalNumber(times.readMs());
        out.optionalNumber(times.processMs());
        out.optionalNumber(times.writeMs());
        out.optionalNumber(times.commitMs());
        writeTables(details.tables(), out);
        out.number(details.inputs().size());
        for (InputUse input : details.inputs()) {
            out.name(input.source());
            out.optionalNumber(input.sizeBytes());
            out.optionalName(input.checksum());
            out.number(input.rowsRead());
        }
        out.flag(details.late());
    }

    static StepDetails read(JournalInput in) {
        PhaseTimes times =
                new PhaseTimes(in.optionalNumber(), in.optionalNumber(), in.optionalNumber(), in.optionalNumber());
        List<TableUse> tables = readTables(in);
        List<InputUse> inputs = new ArrayList<>();
        for (int left = in.size(); left > 0; left--) {
            inputs.add(new InputUse(in.name(), in.optionalNumber(), in.optionalName(), in.number()));
        }
        return new StepDetails(times, tables, inputs, in.flag());
    }
}
