package io.etltrail.providers.internal;

import static org.awaitility.Awaitility.await;

import io.etltrail.testing.Child;
import io.etltrail.testing.LocalServer;
import io.etltrail.testing.Processes;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A real rsyslogd on free loopback ports, which writes the fields that it has parsed to a file. */
final class Rsyslog implements AutoCloseable {

    private final int port;
    private final Path output;
    private final String protocol;
    private final List<String> command;
    private Child server;

    Rsyslog(Path folder, String protocol) throws IOException {
        String program = Processes.require("rsyslogd").toString();
        this.protocol = protocol;
        port = LocalServer.freePort();
        output = Files.writeString(folder.resolve("rsyslog.out"), "");
        Path config = Files.writeString(
                folder.resolve("rsyslog.conf"),
                """
                global(workDirectory="FOLDER")
                module(load="imPROTOCOL")
                input(type="imPROTOCOL" address="127.0.0.1" port="PORT")
                template(name="parsed" type="string"
                  string="%protocol-version%|%pri-text%|%hostname%|%app-name%|%msgid%|%structured-data%|%msg%\\n")
                action(type="omfile" file="FOLDER/rsyslog.out" template="parsed")
                """.replace("PROTOCOL", protocol).replace("PORT", "" + port).replace("FOLDER", folder.toString()));
        command = List.of(program, "-n", "-f", config.toString(), "-i", "NONE");
        start();
    }

    void start() {
        server = new Child(output.getParent(), command);
        String probe = "probe" + UUID.randomUUID();
        byte[] line = ("<14>1 - - - - - - " + probe + "\n").getBytes(StandardCharsets.UTF_8);
        InetAddress loopback = InetAddress.getLoopbackAddress();
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(30))
                .ignoreExceptions()
                .until(() -> {
                    if (protocol.equals("udp")) {
                        try (DatagramSocket socket = new DatagramSocket()) {
                            socket.send(new DatagramPacket(line, line.length, loopback, port));
                        }
                    } else {
                        try (Socket socket = new Socket(loopback, port)) {
                            socket.getOutputStream().write(line);
                        }
                    }
                    return Files.readString(output).contains(probe);
                });
    }

    Map<String, String> settings() {
        return Map.of("host", "127.0.0.1", "port", "" + port, "protocol", protocol);
    }

    List<String> lines() throws IOException {
        return Files.readAllLines(output).stream()
                .filter(line -> !line.contains("|probe") && !line.contains("|rsyslogd"))
                .toList();
    }

    @Override
    public void close() {
        server.kill();
    }
}
