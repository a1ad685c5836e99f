package io.etltrail.providers.internal.system;

import io.etltrail.providers.internal.SettingsReader;
import io.etltrail.spi.EventEntry;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends events to a syslog server. On UDP each event is one datagram. On TCP each is prefixed with its length, so that
 * it may contain line breaks.
 */
final class Syslog extends ForwardingLog {

    private static final int CONNECT_TIMEOUT_MS = 5_000;

    private final String host;
    private final int port;
    private final String protocol;
    private final SyslogFormat format;
    private @Nullable Socket connection;

    Syslog(SettingsReader reader) {
        host = reader.text("host", "localhost");
        if (!host.matches("[\\w.-]+|\\[?[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*(%\\w+)?]?")) {
            throw reader.wrong("host", "a name or address alone; the port and the protocol are settings of their own");
        }
        port = reader.port("port", 514);
        protocol = reader.choice("protocol", "udp", List.of("udp", "tcp"));
        format = new SyslogFormat(reader);
    }

    @Override
    public String destination() {
        return "syslog at " + protocol + "://" + host + ":" + port;
    }

    @Override
    void forward(List<EventEntry> events) throws IOException {
        if (protocol.equals("udp")) {
            sendDatagrams(events);
            return;
        }
        try {
            OutputStream out = new BufferedOutputStream(connected().getOutputStream());
            for (EventEntry event : events) {
                byte[] message = format.of(event);
                out.write((message.length + " ").getBytes(StandardCharsets.US_ASCII));
                out.write(message);
            }
            out.flush();
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private void sendDatagrams(List<EventEntry> events) throws IOException {
        try (DatagramSocket socket = new DatagramSocket()) {
            socket.connect(address()); // So that a port where nobody listens is reported.
            for (EventEntry event : events) {
                byte[] message = format.of(event);
                socket.send(new DatagramPacket(message, message.length));
            }
        }
    }

    private Socket connected() throws IOException {
        if (connection != null && isAlive(connection)) {
            return connection;
        }
        close();
        Socket socket = new Socket();
        connection = socket;
        socket.setKeepAlive(true);
        socket.setSoTimeout(1);
        socket.connect(address(), CONNECT_TIMEOUT_MS);
        return socket;
    }

    /** The first write to a connection that the server has closed would vanish without an error. */
    private static boolean isAlive(Socket socket) {
        try {
            return socket.getInputStream().read() >= 0;
        } catch (IOException e) {
            return e instanceof SocketTimeoutException;
        }
    }

    private InetSocketAddress address() {
        return new InetSocketAddress(host, port);
    }

    @Override
    public void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (IOException alreadyBroken) {
            // Nothing is left to release.
        }
        connection = null;
    }
}
