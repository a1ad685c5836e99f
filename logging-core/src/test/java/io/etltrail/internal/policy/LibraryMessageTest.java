package io.etltrail.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.FileInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xml.sax.InputSource;
import org.xml.sax.helpers.DefaultHandler;

/** With the JDK as the library. The samples and the compatibility suite try the others. */
@SuppressWarnings({"AlwaysThrows", "DistinctVarargsChecker"}) // The calls are meant to fail.
class LibraryMessageTest {

    private interface Use {
        Object of(String value) throws Exception;
    }

    private static final List<Use> FAILING_USES = List.of(
            Integer::valueOf,
            Double::valueOf,
            BigDecimal::new,
            LocalDate::parse,
            DayOfWeek::valueOf,
            UUID::fromString,
            java.sql.Timestamp::valueOf,
            value -> ZoneId.of(value + "/x"),
            value -> new URI(value + " ^"),
            value -> Pattern.compile(value + "(["),
            value -> NumberFormat.getInstance().parse("x" + value),
            value -> Set.of(value, value),
            value -> Map.of(value, 1, value, 2),
            value -> Stream.of(value, value).collect(Collectors.toMap(each -> each, each -> each)),
            value -> CompletableFuture.supplyAsync(() -> Long.valueOf(value)).get(),
            value -> xml("<a>&" + value + ";</a>"));

    @Test
    void aValuePlantedInARowIsInNoError() {
        List<String> around = List.of(
                "",
                " ",
                "'",
                "\"",
                "]",
                ")",
                "\n",
                ", ",
                ": ",
                "é",
                "名",
                " at index ",
                "For input string: ",
                "%s",
                ".");
        Random random = new Random(13);
        int quoted = 0;
        for (int i = 0; i < 3_000; i++) {
            String name = "Qz" + Long.toString(random.nextLong(1L << 40, 1L << 50), 36);
            String value = around.get(random.nextInt(around.size())) + name + around.get(random.nextInt(around.size()));
            Use use = FAILING_USES.get(i % FAILING_USES.size());
            Throwable cause = catchThrowable(() -> use.of(value));
            String said = String.valueOf(cause.getMessage());
            Throwable error = switch (random.nextInt(5)) {
                case 0 -> new IllegalStateException(cause);
                case 1 -> new IllegalStateException("Bad row: " + said + " (skipped)", cause);
                case 2 -> new IllegalStateException("Bad row: " + said.substring(0, said.length() * 9 / 10), cause);
                default -> cause;
            };

            assertThat(Redactor.PLAIN.errorWithStack(error)).doesNotContain(name.substring(0, 6));
            quoted += new Redactor(Secrets.NONE, true).error(error, 4_000).contains(name) ? 1 : 0;
        }
        assertThat(quoted).isGreaterThan(2_000);
    }

    @Test
    void theLibrarysOwnWordsAreKept() {
        assertThat(logged(() -> {
                    Thread.currentThread().interrupt();
                    Thread.sleep(1_000);
                }))
                .isEqualTo("InterruptedException: sleep interrupted");
        assertThat(logged(() -> Integer.valueOf("Ann")))
                .isEqualTo("NumberFormatException: For input string: \"[row data]\"");
        assertThat(logged(() -> Byte.valueOf("4711")))
                .startsWith("NumberFormatException: Value out of range. Value:\"[row data]\" Radix:");
        assertThat(logged(() -> LocalDate.parse("2027-Ann")))
                .isEqualTo("DateTimeParseException: Text '[row data]' could not be parsed at index 5");
        assertThat(logged(() -> DayOfWeek.valueOf("Ann")))
                .isEqualTo("IllegalArgumentException: No enum constant java.time.DayOfWeek.[row data]");
        assertThat(logged(() -> Stream.of("Ann", "Bob").collect(Collectors.toMap(String::length, name -> name))))
                .isEqualTo("IllegalStateException: Duplicate key [row data]"
                        + " (attempted merging values [row data] and [row data])");
        assertThat(logged(() -> xml("<a>\n<Ann></a>"))).endsWith("(line 2)");
    }

    @Test
    void aMissingFileAndARefusedConnectionAreToldInFull(@TempDir Path folder) throws Exception {
        Path missing = folder.resolve("orders.csv");
        assertThat(logged(() -> Files.readString(missing))).isEqualTo("NoSuchFileException: " + missing);
        assertThat(logged(() -> new FileInputStream(missing.toFile()).close())).contains(missing + " (");
        assertThat(logged(() -> Files.readString(folder))).doesNotContain("[row data]");
        try (Socket bound = new Socket()) { // It holds a port on which nothing listens.
            bound.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            assertThat(logged(() -> new Socket(bound.getLocalAddress(), bound.getLocalPort()).close()))
                    .startsWith("ConnectException: Connection refused");
        }
    }

    @Test
    void theApplicationKeepsItsWordsAroundTheCauseThatItQuotes() {
        Throwable cause = catchThrowable(() -> Set.of("Ann Lee", "Ann Lee".strip()));

        assertThat(Redactor.PLAIN.error(new IllegalArgumentException("Order 7 is bad: " + cause, cause), 1_000))
                .isEqualTo("IllegalArgumentException: duplicate element: [row data]\n"
                        + "wrapped in IllegalArgumentException: Order 7 is bad");
        assertThat(logged(() -> Objects.requireNonNull(System.getProperty("none"), "Order 7 has no customer")))
                .isEqualTo("NullPointerException: Order 7 has no customer");
    }

    @Test
    void anErrorWhoseOriginIsUnknownKeepsNothing() {
        Throwable error = new IllegalStateException("Ann");
        error.setStackTrace(new StackTraceElement[0]);
        assertThat(Redactor.PLAIN.error(error, 1_000)).isEqualTo("IllegalStateException: [row data]");

        error.setStackTrace(new StackTraceElement[] {new StackTraceElement("net.unheard.Of", "read", null, 1)});
        assertThat(Redactor.PLAIN.error(error, 1_000)).isEqualTo("IllegalStateException: [row data]");
    }

    private static String logged(ThrowingCallable failing) {
        return Redactor.PLAIN.error(catchThrowable(failing), 1_000);
    }

    private static Object xml(String text) throws Exception {
        DocumentBuilder parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        parser.setErrorHandler(new DefaultHandler()); // The default one prints each error.
        return parser.parse(new InputSource(new StringReader(text)));
    }
}
