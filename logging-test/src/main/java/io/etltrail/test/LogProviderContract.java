package io.etltrail.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.etltrail.SchemaMode;
import io.etltrail.Status;
import io.etltrail.internal.Text;
import io.etltrail.spi.Entry;
import io.etltrail.spi.GapEntry;
import io.etltrail.spi.LogProvider;
import io.etltrail.spi.LogSettings;
import io.etltrail.spi.LogType;
import io.etltrail.spi.StoreSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * The tests that every provider must pass. Extend it in a JUnit 5 or 6 test, with an empty destination for each test.
 */
public abstract class LogProviderContract {

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final String AWKWARD =
            "=1+1, \"a\" 'b' <c>&]]> \\ {} %1 ${x}\r\n\t\u0001\u001b\u0085\u2028\uFFFF \uD83D\uDE00 ";

    private final List<LogProvider> opened = new ArrayList<>();
    private final SampleJournal journal = new SampleJournal();

    /** A new provider. Within one test, all have the same destination. */
    protected abstract LogProvider newProvider() throws Exception;

    /** The events and records that the destination holds, as any text, in the order in which each journal gave them. */
    protected abstract String stored() throws Exception;

    protected boolean keepsEvents() {
        return true;
    }

    protected boolean keepsRecords() {
        return false;
    }

    /** Makes a provider as settings do, which also shows that its type can be found. */
    protected static LogProvider ofType(String type, Map<String, String> settings, Path home) {
        StoreSettings store = new StoreSettings(home, null, null, null, null, SchemaMode.CREATE);
        return ServiceLoader.load(LogType.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(found -> found.name().equals(type))
                .findFirst()
                .orElseThrow(() -> new AssertionError("ServiceLoader finds no LogType named " + type))
                .create(new LogSettings("contract", settings, "contract", store));
    }

    @AfterEach
    protected void closeProviders() {
        opened.forEach(LogProvider::close);
    }

    @Test
    protected void namesItsDestinationAndClosesWithoutUse() throws Exception {
        LogProvider provider = open();
        assertFalse(provider.destination().isBlank(), "the destination is blank");
        assertEquals(provider.destination(), open().destination(), "the same settings give the same destination");
        provider.close();
    }

    @Test
    protected void storesEachEntryOnceAndInOrder() throws Exception {
        LogProvider provider = started(journal, open());
        journal.deliver(provider, marked(journal, 1, 2, 3));
        journal.deliver(provider, List.of());
        journal.deliver(provider, marked(journal, 4));
        assertStored(List.of(1, 2, 3, 4));
    }

    @Test
    protected void keepsInterleavedJournalsApart() throws Exception {
        SampleJournal dead = new SampleJournal();
        LogProvider provider = started(dead, started(journal, open()));
        journal.deliver(provider, marked(journal, 1));
        dead.deliver(provider, marked(dead, 101));
        journal.deliver(provider, marked(journal, 2));
        dead.deliver(provider, marked(dead, 102));
        journal.deliver(provider, marked(journal, 3));
        assertResumes(provider, journal);
        assertResumes(provider, dead);
        assertStored(List.of(1, 2, 3));
        assertStored(List.of(101, 102));
    }

    @Test
    protected void goesOnWhereAProviderThatWasNeverClosedStopped() throws Exception {
        LogProvider killed = started(journal, open());
        journal.deliver(killed, marked(journal, 1));
        journal.deliver(killed, List.of());
        assertStored(List.of(1));
        LogProvider next = open();
        assertResumes(next, new SampleJournal());
        assertResumes(next, journal);
        journal.deliver(next, marked(journal, 2));
        assertStored(List.of(1, 2));
    }

    @Test
    protected void takesAnyTextUpToTheLimit() throws Exception {
        LogProvider provider = started(journal, open());
        journal.deliver(provider, journal.marked(1, AWKWARD));
        journal.deliver(provider, journal.marked(2, Text.fit(AWKWARD.repeat(1000), Text.MESSAGE_LIMIT)));
        journal.deliver(provider, journal.marked(3, ""));
        assertStored(List.of(1, 2, 3));
    }

    @Test
    protected void takesGapsAndRepeatedStates() throws Exception {
        LogProvider provider = started(journal, open());
        journal.deliver(provider, List.of(new GapEntry("a test"), journal.bareRecord()));
        for (Status status : List.of(Status.RUNNING, Status.ABANDONED, Status.SUCCEEDED)) {
            journal.deliver(provider, journal.states(status));
        }
        journal.deliver(provider, marked(journal, 1));
        assertStored(List.of(1));
    }

    @Test
    protected void leavesADeselectedPropertyEmpty() throws Exception {
        LogProvider provider = started(journal, open());
        journal.deliver(provider, List.of(journal.bareEvent("deselected")));
        journal.deliver(provider, marked(journal, 1));
        assertStored(List.of(1));
        assertFalse(stored().contains("deselected"), "the source's name was not selected, and is stored");
    }

    private LogProvider open() throws Exception {
        LogProvider provider = newProvider();
        opened.add(provider);
        return provider;
    }

    private static LogProvider started(SampleJournal from, LogProvider provider) throws Exception {
        from.deliver(provider, from.states(Status.RUNNING));
        return provider;
    }

    private static List<Entry> marked(SampleJournal from, int... numbers) {
        return IntStream.of(numbers)
                .boxed()
                .flatMap(number -> from.marked(number, "text").stream())
                .toList();
    }

    private static void assertResumes(LogProvider provider, SampleJournal from) throws Exception {
        assertEquals(from.position(), provider.resumeAt(from.id).orElse(from.position()), "where it resumes");
    }

    private void assertStored(List<Integer> numbers) throws Exception {
        if (keepsEvents()) {
            assertStored("event", numbers);
        }
        if (keepsRecords()) {
            assertStored("record", numbers);
        }
    }

    /**
     * A journal's numbers are in one hundred. Only a log that is best effort may store after its write has returned.
     */
    private void assertStored(String kind, List<Integer> numbers) throws Exception {
        long end = System.nanoTime() + (opened.get(0).isBestEffort() ? PATIENCE.toNanos() : 0);
        while (true) {
            List<Integer> found = Pattern.compile(kind + "-(\\d{1,3})\\.")
                    .matcher(stored())
                    .results()
                    .map(mark -> Integer.valueOf(mark.group(1)))
                    .filter(number -> number / 100 == numbers.get(0) / 100)
                    .toList();
            if (found.equals(numbers) || System.nanoTime() - end >= 0) {
                assertEquals(numbers, found, "the numbers of the stored " + kind + "s");
                return;
            }
            Thread.sleep(20);
        }
    }
}
