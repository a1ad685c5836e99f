package io.etltrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.etltrail.internal.Jvm;
import io.etltrail.testing.Db;
import io.etltrail.testing.Product;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real mssql-jdbc, against a server that speaks just enough of its protocol to refuse logins. */
class SqlServerLoginTest {

    private static final int DATABASE_IS_FAILING_OVER = 40613;
    private static final int LOGIN_FAILED = 18456;

    /** Two options, a version of 16 and "no encryption", with their offsets and lengths before them. */
    private static final byte[] GREETING = {0, 0, 11, 0, 6, 1, 0, 17, 0, 1, -1, 16, 0, 0, 0, 0, 0, 2};

    @TempDir
    Path home;

    @Test
    void aLoginDuringAFailoverIsRepeated() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Jvm.startDaemon("refusing-server", () -> {
                refuse(server, DATABASE_IS_FAILING_OVER);
                refuse(server, LOGIN_FAILED);
            });
            Db db = new Db(
                    Product.SQLSERVER,
                    "jdbc:sqlserver://127.0.0.1:" + server.getLocalPort() + ";encrypt=false",
                    "user",
                    "secret");

            assertThat(Loads.faults(db, home)).singleElement().asString().contains("vendor code " + LOGIN_FAILED);
        }
    }

    @Test
    void aLoginThatLacksItsLibrarySaysWhereThatGoes() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Jvm.startDaemon("refusing-server", () -> {
                while (!server.isClosed()) {
                    refuse(server, LOGIN_FAILED);
                }
            });
            Db db = new Db(
                    Product.SQLSERVER,
                    "jdbc:sqlserver://127.0.0.1:" + server.getLocalPort()
                            + ";encrypt=false;integratedSecurity=true;loginTimeout=2",
                    "",
                    "");

            assertThat(Loads.faults(db, home)).singleElement().asString().contains("mssql-jdbc_auth", "ETLTRAIL_LIB");
        }
    }

    private static void refuse(ServerSocket server, int code) {
        ByteBuffer error = ByteBuffer.allocate(30).order(ByteOrder.LITTLE_ENDIAN);
        error.put((byte) 0xAA).putShort((short) 14).putInt(code).put((byte) 1).put((byte) 14);
        error.put(17, (byte) 0xFD).putShort(18, (short) 2); // Its texts are empty, and the end of the reply follows.
        try (Socket client = server.accept()) {
            answer(client, GREETING);
            answer(client, error.array());
        } catch (IOException clientHasLeft) {
            // The test then fails on what the driver reports.
        }
    }

    private static void answer(Socket client, byte[] reply) throws IOException {
        DataInputStream in = new DataInputStream(client.getInputStream());
        in.readShort();
        in.skipNBytes(in.readUnsignedShort() - 4L);
        int length = 8 + reply.length;
        client.getOutputStream()
                .write(ByteBuffer.allocate(length)
                        .putShort((short) 0x0401)
                        .putShort((short) length)
                        .putInt(0x0100)
                        .put(reply)
                        .array());
    }
}
