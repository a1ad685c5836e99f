package io.etltrail.samples.clientrefresh;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import io.etltrail.EtlTrail;
import io.etltrail.Run;
import io.etltrail.Step;
import io.etltrail.samples.LogDatabase;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;

/** To make it yours, change the steps in {@link #refresh}, and give your procedures the master's id. */
public final class ClientRefresh {

    private ClientRefresh() {}

    public static void main(String[] arguments) throws Exception {
        try (InputStream clients = arguments.length > 0
                        ? new FileInputStream(arguments[0])
                        : ClientRefresh.class.getResourceAsStream("/client-refresh/clients.csv");
                EtlTrail trail = LogDatabase.builder().open()) {
            trail.run("refresh_all_clients", run -> {
                trail.flush(); // On a first start, this lets the log make the embedded store before we open it.
                try (Connection connection = LogDatabase.connect()) {
                    refresh(run, connection, clients);
                }
            });
        }
    }

    private static void refresh(Run run, Connection connection, InputStream clients) throws Exception {
        Procedures procedures = new Procedures(connection);
        procedures.install();

        run.step("stage_clients", step -> stage(step, connection, clients));
        int masterId = run.masterId(connection);
        procedures.call("sample_merge_clients", masterId);
        procedures.call("sample_remove_clients", masterId);
        run.step("clear_stage", step -> {
            try (Statement statement = connection.createStatement()) {
                step.deleted(statement.executeUpdate("DELETE FROM sample_client_stage"));
            }
        });
    }

    private static void stage(Step step, Connection connection, InputStream clients) throws IOException, SQLException {
        try (CsvReader<NamedCsvRecord> lines = CsvReader.builder().ofNamedCsvRecord(clients);
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO sample_client_stage (code, name) VALUES (?, ?)")) {
            for (NamedCsvRecord line : lines) {
                step.read(1);
                insert.setString(1, line.getField("code"));
                insert.setString(2, line.getField("name"));
                step.inserted(insert.executeUpdate());
            }
        }
    }
}
