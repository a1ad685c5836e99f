package io.etltrail.samples.plainjava;

import io.etltrail.EtlTrail;
import io.etltrail.EtlTrailBuilder;
import io.etltrail.RecordLog;
import io.etltrail.Step;
import io.etltrail.Template;
import io.etltrail.samples.LogDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** To make it yours, change the steps, and choose the logs and their events in logging.xml. */
public final class RateLoad {

    private record Quote(String currency, String rate) {}

    private static final List<Quote> QUOTES = List.of(
            new Quote("USD", "1.0840"),
            new Quote("GBP", "0.8515"),
            new Quote("EUR", "1"),
            new Quote("CHF", "n/a"),
            new Quote("JPY", "163.20"));

    private RateLoad() {}

    public static void main(String[] arguments) throws IOException {
        EtlTrailBuilder builder = LogDatabase.builder();
        try (InputStream xml = RateLoad.class.getResourceAsStream("/plain-java/logging.xml")) {
            Template.load(xml, "logging.xml").applyTo(builder);
        }
        Map<String, BigDecimal> rates = new TreeMap<>();
        try (EtlTrail trail = builder.open()) {
            trail.run("load_rates", run -> {
                run.step("parse", step -> QUOTES.forEach(quote -> parse(step, quote, rates)));
                run.step("publish", step -> {
                    System.out.println("Rates for one euro: " + rates);
                    step.info("Published " + rates.size() + " rates");
                });
            });
        }
    }

    private static void parse(Step step, Quote quote, Map<String, BigDecimal> rates) {
        step.read(1);
        RecordLog record = step.record(quote.currency()).attribute("rate", quote.rate());
        if (quote.currency().equals("EUR")) {
            record.filtered();
            return;
        }
        try {
            rates.put(quote.currency(), new BigDecimal(quote.rate()));
            record.inserted();
        } catch (NumberFormatException e) {
            record.rejected("BAD_RATE", "the rate is not a number");
            step.warning("There is no rate for " + quote.currency() + " today");
        }
    }
}
